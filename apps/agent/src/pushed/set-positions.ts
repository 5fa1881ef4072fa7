import { type ApiBody, type ApiResponse, type CheckedBody, endpoints, presentPush } from '@tideline/api';
import { type Config, readTextFile } from '@tideline/config';
import { formatCount, shortList, shortName, UserError } from '@tideline/core';
import { apiClient } from '../cli/api-client';
import { print, printJson } from '../cli/terminal';
import { withStore } from '../cli/with-store';

export interface SetOptions {
  reader: string;
  topic?: string;
  partition?: string;
  offset?: string;
  fromFile?: string;
  url?: string;
  token?: string;
  cluster?: string;
  json?: boolean;
}

/** A position as it was typed. */
interface Typed extends Record<'topic' | 'partition' | 'offset', string> {
  /** Its line in a file. */
  line?: number;
}

const MAX_INPUT_BYTES = 1024 * 1024;

export async function setPositions(options: SetOptions, loadConfig: () => Config): Promise<void> {
  const { cluster, reader, url, token } = options;
  const typed = await typedPositions(options);
  const positions = typed.map(({ topic, partition, offset }) => ({
    topic,
    partition: /^\d+$/.test(partition) ? Number(partition) : Number.NaN,
    offset,
  }));
  const body = { cluster, reader, positions };
  const push = checked(body, typed);
  const answer = url
    ? await apiClient(url, token)(endpoints.pushPositions, { body })
    : await store(push, loadConfig());
  if (options.json) printJson(answer);
  else print(describe(answer));
}

function store(push: CheckedBody<'pushPositions'>, config: Config): Promise<ApiResponse<'pushPositions'>> {
  return withStore(config, async ({ pushed }) =>
    presentPush(push, await pushed.push(push, config.clusters, Date.now())),
  );
}

async function typedPositions({ fromFile, topic, partition, offset }: SetOptions): Promise<Typed[]> {
  if (fromFile !== undefined)
    return parseLines(fromFile === '-' ? await readInput() : readTextFile(fromFile, MAX_INPUT_BYTES));
  if (topic === undefined || partition === undefined || offset === undefined)
    throw new UserError('give --topic, --partition and --offset, or --from-file');
  return [{ topic, partition, offset }];
}

async function readInput(): Promise<string> {
  let text = '';
  for await (const piece of process.stdin.setEncoding('utf8')) {
    text += piece;
    if (text.length > MAX_INPUT_BYTES)
      throw new UserError('standard input is larger than the limit of 1 MiB');
  }
  return text;
}

/** A topic's name holds no comma or quote, so nothing needs quoting. */
function parseLines(text: string): Typed[] {
  return text.split('\n').flatMap((content, index) => {
    if (content.trim() === '') return [];
    const [topic = '', partition = '', offset, extra] = content.split(',').map((field) => field.trim());
    if (offset === undefined || extra !== undefined)
      throw new UserError(`line ${index + 1}: expected TOPIC,PARTITION,OFFSET`);
    return { topic, partition, offset, line: index + 1 };
  });
}

/** By the API's own rules, with the fault named as the flag or the line that holds it. */
function checked(body: ApiBody<'pushPositions'>, typed: readonly Typed[]): CheckedBody<'pushPositions'> {
  const { data, error } = endpoints.pushPositions.body.safeParse(body);
  if (data) return data;
  const { path = [], message } = error.issues[0] ?? {};
  const [field, index, part] = path.map(String);
  const line = typed[Number(index)]?.line;
  const flag = part ?? (field === 'positions' ? 'from-file' : field);
  throw new UserError(`${line ? `line ${line}${part ? `, ${part}` : ''}` : `--${flag}`}: ${message}`);
}

function describe({ cluster, reader, stored, unconfirmed }: ApiResponse<'pushPositions'>): string {
  const done = `Stored ${formatCount(stored, 'position')} of ${shortName(reader)} in cluster ${cluster}.`;
  if (unconfirmed.length === 0) return done;
  const places = unconfirmed.map(({ topic, partition, offset }) => `${offset} on ${topic}-${partition}`);
  return `${done} Past the last end that Tideline saw, so the next poll will check: ${shortList(places, 'position')}.`;
}
