import { HOUR, isLoopback, SECOND } from '@tideline/core';
import { callHttp, type HttpReply } from '@tideline/io';
import { ATTEMPT_TIMEOUT_MS, type Attempt } from './attempt';
import { describeFailure, NO_ANSWER, type Outcome, safeError } from './outcome';

export interface HttpRequest {
  url: string;
  proxy: string | null;
  /** JSON text; without one the request is a GET. */
  body?: string;
  headers?: Record<string, string>;
  /** To keep out of errors, beside the headers' values and the URL's own parts. */
  secrets?: readonly string[];
  /** For a service that says in the body of its reply how long to wait. */
  retryAfterMsOf?(replyBody: string): number | undefined;
}

const LONGEST_REPLY = 8192;
const LONGEST_RETRY_AFTER_MS = HOUR;

export async function sendHttp(
  request: HttpRequest,
  { signal, now }: Omit<Attempt, 'http'>,
): Promise<Outcome> {
  const url = new URL(request.url);
  const secrets = [
    ...(request.secrets ?? []),
    ...Object.values(request.headers ?? {}).map((value) => value.replace(/^(Bearer|Basic) /i, '')),
    ...secretsOf(url),
    ...secretsOf(URL.parse(request.proxy ?? '')),
  ];
  const outcomeOf = async (reply: HttpReply): Promise<Outcome> => {
    const { status } = reply;
    if (status >= 200 && status < 300) return { delivered: true };
    const text = await readStart(reply);
    const retryAfterMs = request.retryAfterMsOf?.(text) ?? parseRetryAfter(reply.headers['retry-after'], now);
    const explanation = status < 400 ? 'redirects are not followed' : text.replace(/^\s*<.*/s, '');
    return {
      delivered: false,
      retry: status === 408 || status === 429 || status >= 500,
      error: `HTTP ${status} ${safeError(explanation, secrets)}`.trim(),
      ...(retryAfterMs !== undefined && { retryAfterMs: Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS) }),
    };
  };
  const proxy = request.proxy ?? !isLoopback(url.hostname);
  const call = {
    url,
    headers: headersOf(request),
    body: request.body,
    proxy,
    timeoutMs: ATTEMPT_TIMEOUT_MS,
    signal,
  };
  return callHttp(call, outcomeOf).catch((error: unknown) =>
    signal.aborted
      ? NO_ANSWER
      : { delivered: false, retry: true, error: safeError(describeFailure(error), secrets) },
  );
}

function headersOf({ body, headers = {} }: HttpRequest): Record<string, string> {
  return {
    ...(body !== undefined && { 'content-type': 'application/json' }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/** Shorter parts of a path, such as `v2`, are no secret and would garble the error. */
const SHORTEST_SECRET = 8;

function secretsOf(url: URL | null): string[] {
  if (url === null) return [];
  const parts = [url.pathname, ...url.pathname.split('/'), url.search, ...url.searchParams.values()];
  return [url.password, ...parts.filter((part) => part.length >= SHORTEST_SECRET)];
}

async function readStart({ text }: HttpReply): Promise<string> {
  let start = '';
  for await (const piece of text(Number.POSITIVE_INFINITY)) {
    start += piece;
    if (start.length >= LONGEST_REPLY) break;
  }
  return start.slice(0, LONGEST_REPLY);
}

/** Seconds, or an HTTP date. */
export function parseRetryAfter(header: string | string[] | undefined, now: number): number | undefined {
  if (typeof header !== 'string') return undefined;
  const ms = /^\d{1,9}(\.\d+)?$/.test(header.trim()) ? Number(header) * SECOND : Date.parse(header) - now;
  return Number.isFinite(ms) ? Math.max(0, Math.ceil(ms)) : undefined;
}

export function joinUrl(base: string, path: string): string {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}${path}`;
  return url.href;
}
