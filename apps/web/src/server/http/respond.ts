import { ReadableStream } from 'node:stream/web';
import { csvTable, type Endpoint, LIMITS } from '@tideline/api';
import { inChunks } from '@tideline/api/serving';
import pLimit from 'p-limit';
import { ApiError } from './errors';
import type { Match } from './router';

const CSV = 'text/csv; charset=utf-8';

/** Sends each chunk as the client takes it. Given bytes, a `Response` would copy them all for each request. */
export function streamed(chunks: Iterable<Uint8Array>, headers: Record<string, string>): Response {
  return new Response(ReadableStream.from(chunks) as BodyInit, { headers });
}

function attachment(name: string, contentType: string): Record<string, string> {
  return { 'content-type': contentType, 'content-disposition': `attachment; filename="${name}"` };
}

export function respond({ endpoint, id }: Match, result: unknown): Response {
  if (result instanceof Response) return result;
  const name = endpoint.download?.replace('{id}', id);
  if (name === undefined) return Response.json(result, { status: endpoint.status ?? 200 });
  if (typeof result === 'string') return new Response(result, { headers: attachment(name, CSV) });
  return new Response(JSON.stringify(result, null, 2), { headers: attachment(name, 'application/json') });
}

type PageReader = (paging: { limit: number }) => Promise<unknown>;

/** Rows take many times the memory of their file, so only one export holds them, and never while a client reads. */
const inTurn = pLimit(1);

/** Asks for all rows at once, so that they come from one poll. A list that is cut short is refused. */
async function readCsv(endpoint: Endpoint, field: string, read: PageReader): Promise<Uint8Array[]> {
  const page = (await read({ limit: LIMITS.csvRows })) as Record<string, unknown[]> & {
    nextCursor?: unknown;
  };
  if (page.nextCursor) {
    throw new ApiError('bad-request', `a CSV file may have ${LIMITS.csvRows} rows at most; narrow the list`);
  }
  return [...inChunks(csvTable(endpoint.response, field, page[field] ?? []))];
}

export async function respondWithRows(
  endpoint: Endpoint,
  field: string,
  read: PageReader,
): Promise<Response> {
  const name = `tideline${endpoint.path.replace('/{id}', '').replaceAll('/', '-')}.csv`;
  return streamed(await inTurn(readCsv, endpoint, field, read), attachment(name, CSV));
}
