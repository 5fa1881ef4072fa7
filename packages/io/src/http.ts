import { unescape as percentDecode } from 'node:querystring';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { formatBytes, formatDuration } from '@tideline/core';
import type { Dispatcher } from 'undici';
import { waitAtMost } from './wait';

export interface HttpCall {
  /** A user and password in it are sent as basic authentication, unless `headers` has an authorization. */
  url: URL;
  /** With names in lower case. */
  headers?: Record<string, string>;
  /** By default POST with a body, and GET without. */
  method?: 'GET' | 'POST' | 'PUT';
  body?: string | undefined;
  /** A proxy's URL, or true for the one that `HTTPS_PROXY` and its relatives name. None by default. */
  proxy?: string | boolean;
  /** The authorities to trust on a direct connection, in place of Node's own. They need not be roots. */
  ca?: string[];
  /** For the whole call, with the reading of the reply. */
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface HttpReply {
  status: number;
  headers: Dispatcher.ResponseData['headers'];
  /** The body, piece by piece. Throws once it passes `maxBytes`, counted after decompression. */
  text(maxBytes: number): AsyncIterable<string>;
}

/** One request on a connection of its own. Redirects are not followed: they could lead a secret elsewhere. */
export async function callHttp<Result>(
  call: HttpCall,
  read: (reply: HttpReply) => Promise<Result>,
): Promise<Result> {
  const { timeoutMs, signal } = call;
  const dispatcher = await dispatcherFor(call);
  const exchange = async (): Promise<{ result: Result }> => {
    signal?.throwIfAborted();
    const reply = await dispatcher.request(requestOf(call));
    // A body that nobody reads fails when the connection is closed below.
    reply.body.on('error', () => {});
    const { statusCode: status, headers } = reply;
    return { result: await read({ status, headers, text: (maxBytes) => textOf(reply, maxBytes) }) };
  };
  try {
    const ended = await waitAtMost(timeoutMs, exchange(), signal);
    if (ended) return ended.result;
    signal?.throwIfAborted();
    throw new Error(`no answer within ${formatDuration(timeoutMs)}`);
  } finally {
    await dispatcher.destroy();
  }
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

async function dispatcherFor({ proxy, ca }: HttpCall): Promise<Dispatcher> {
  // Loaded late, so that an agent with nothing to send does not hold it in memory.
  const { Agent, EnvHttpProxyAgent, ProxyAgent } = await import('undici');
  if (typeof proxy === 'string') return new ProxyAgent(proxy);
  return proxy
    ? new EnvHttpProxyAgent()
    : new Agent({ connect: { ca, allowPartialTrustChain: ca !== undefined } });
}

function requestOf({ url, method, headers, body }: HttpCall): Dispatcher.RequestOptions {
  const [user, password] = [percentDecode(url.username), percentDecode(url.password)];
  return {
    origin: url.origin,
    path: `${url.pathname}${url.search}`,
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    body,
    headers: {
      'user-agent': 'Tideline',
      ...((user || password) && { authorization: basicAuthorization(user, password) }),
      ...headers,
    },
  };
}

async function* textOf({ headers, body }: Dispatcher.ResponseData, maxBytes: number): AsyncIterable<string> {
  const tooLarge = (): Error => new Error(`its reply is over the limit of ${formatBytes(maxBytes)}`);
  if (Number(headers['content-length']) > maxBytes) throw tooLarge();
  const bytes = headers['content-encoding'] === 'gzip' ? pipeline(body, createGunzip(), () => {}) : body;
  const decoder = new TextDecoder();
  let received = 0;
  for await (const piece of bytes) {
    received += piece.length;
    if (received > maxBytes) throw tooLarge();
    yield decoder.decode(piece, { stream: true });
  }
}
