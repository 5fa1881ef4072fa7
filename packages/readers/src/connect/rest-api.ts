import { type ConnectSettings, SECOND } from '@tideline/core';
import { basicAuthorization, callHttp, type HttpReply } from '@tideline/io';
import type { z } from 'zod';

const TIMEOUT_MS = 15 * SECOND;
const MOST_REPLY_BYTES = 32 * 1024 * 1024;

export class NotFound extends Error {
  /** @param isRoute False where the route exists, and lacks the connector. */
  constructor(readonly isRoute: boolean) {
    super('it answered HTTP 404');
  }
}

/** No error quotes a reply, since connectors' settings hold secrets. */
export async function askWorker<Reply>(
  { url: base, login, ca }: ConnectSettings,
  route: string,
  shape: z.ZodType<Reply>,
  signal: AbortSignal,
): Promise<Reply> {
  const url = new URL(base);
  const [path, query = ''] = route.split('?');
  url.pathname = `${url.pathname.replace(/\/+$/, '')}${path}`;
  url.search = query;
  const headers = {
    accept: 'application/json',
    'accept-encoding': 'gzip',
    ...(login && { authorization: basicAuthorization(login.username, login.password) }),
  };
  const call = { url, headers, timeoutMs: TIMEOUT_MS, signal, ...(ca !== null && { ca: [ca] }) };
  const text = await callHttp(call, readReply).catch((error: unknown) => {
    throw error instanceof NotFound ? error : new Error(explain(error), { cause: error });
  });
  const { success, data } = shape.safeParse(parseJson(text));
  if (!success) throw new Error("its reply is not what Kafka Connect's REST API gives; check url");
  return data;
}

async function readReply({ status, text }: HttpReply): Promise<string> {
  if (status === 401 || status === 403)
    throw new Error(`it refused the request (HTTP ${status}); check username and password`);
  if (status >= 300 && status < 400)
    throw new Error(`it redirects (HTTP ${status}); set url to where it leads`);
  if (status !== 200 && status !== 404) throw new Error(`it answered HTTP ${status}; see the worker's log`);
  let body = '';
  for await (const piece of text(MOST_REPLY_BYTES)) body += piece;
  if (status === 404) throw new NotFound(!/"message" ?: ?"(Unknown c|C)onnector /.test(body));
  return body;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function explain(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (code === 'ECONNREFUSED') return 'connection refused; check url, and that the worker runs';
  if (code === 'ENOTFOUND') return 'its host name is unknown; check url';
  if (code === 'ERR_SSL_WRONG_VERSION_NUMBER') return 'it does not speak TLS; try http:// in url';
  if (/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code))
    return 'its certificate is not trusted; set ca to a PEM file with its authority';
  return message || code;
}
