import { unescape as percentDecode } from 'node:querystring';
import { HOUR, SECOND } from '@tideline/core';
import type { Dispatcher } from 'undici';
import { type Attempt, untilAborted } from './attempt';
import { describeFailure, type Outcome, safeError } from './outcome';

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

const LONGEST_REPLY_BYTES = 8192;
const LONGEST_RETRY_AFTER_MS = HOUR;

/** One request on a connection of its own. Redirects are not followed: they could lead a secret elsewhere. */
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
  let dispatcher: Dispatcher | undefined;
  try {
    dispatcher = await dispatcherFor(url, request.proxy);
    const reply = await untilAborted(dispatcher.request({ ...toDispatch(url, request), signal }), signal);
    const status = reply.statusCode;
    if (status >= 200 && status < 300) {
      reply.body.on('error', () => {});
      return { delivered: true };
    }
    const text = await readStart(reply.body);
    const retryAfterMs = request.retryAfterMsOf?.(text) ?? parseRetryAfter(reply.headers['retry-after'], now);
    const explanation = status < 400 ? 'redirects are not followed' : text.replace(/^\s*<.*/s, '');
    return {
      delivered: false,
      retry: status === 408 || status === 429 || status >= 500,
      error: `HTTP ${status} ${safeError(explanation, secrets)}`.trim(),
      ...(retryAfterMs !== undefined && { retryAfterMs: Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS) }),
    };
  } catch (error) {
    return { delivered: false, retry: true, error: safeError(describeFailure(error, signal), secrets) };
  } finally {
    await dispatcher?.destroy();
  }
}

function toDispatch(url: URL, { body, headers = {} }: HttpRequest): Dispatcher.RequestOptions {
  const login = `${percentDecode(url.username)}:${percentDecode(url.password)}`;
  return {
    origin: url.origin,
    path: `${url.pathname}${url.search}`,
    method: body === undefined ? 'GET' : 'POST',
    body,
    headers: {
      'user-agent': 'Tideline',
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...(login !== ':' && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    },
  };
}

async function dispatcherFor(url: URL, proxy: string | null): Promise<Dispatcher> {
  // Loaded late, so that an agent with nothing to send does not hold it in memory.
  const { Agent, EnvHttpProxyAgent, ProxyAgent } = await import('undici');
  if (proxy !== null) return new ProxyAgent(proxy);
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname);
  return isLoopback ? new Agent() : new EnvHttpProxyAgent();
}

/** Shorter parts of a path, such as `v2`, are no secret and would garble the error. */
const SHORTEST_SECRET = 8;

function secretsOf(url: URL | null): string[] {
  if (url === null) return [];
  const parts = [url.pathname, ...url.pathname.split('/'), url.search, ...url.searchParams.values()];
  return [url.password, ...parts.filter((part) => part.length >= SHORTEST_SECRET)];
}

async function readStart(body: AsyncIterable<Buffer>): Promise<string> {
  let start = Buffer.alloc(0);
  for await (const chunk of body) {
    start = Buffer.concat([start, chunk]);
    if (start.length >= LONGEST_REPLY_BYTES) break;
  }
  return start.toString('utf8', 0, LONGEST_REPLY_BYTES);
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
