import { MINUTE } from '@tideline/core';
import { callHttp } from '@tideline/io';

export interface Download {
  url: URL;
  /** Sent as a bearer token. Without one, a user and password in the URL are sent as basic authentication. */
  token?: string;
  /** Counted after decompression. */
  maxBytes: number;
  signal: AbortSignal;
}

/** Hands over a reply's text piece by piece. An error's message is a reason that holds no secret. */
export async function download(
  { url, token, maxBytes, signal }: Download,
  onText: (text: string) => void,
): Promise<void> {
  if (token !== undefined && !/^[\x21-\x7e]+$/.test(token)) {
    throw new Error('the token must be printable ASCII without spaces');
  }
  const headers = { 'accept-encoding': 'gzip', ...(token && { authorization: `Bearer ${token}` }) };
  await callHttp({ url, headers, timeoutMs: MINUTE, signal }, async ({ status, text }) => {
    if (status === 401) throw new Error(`the ${token ? 'token' : 'login'} was refused (HTTP 401)`);
    if (status !== 200) throw new Error(`it answered HTTP ${status}`);
    for await (const piece of text(maxBytes)) onText(piece);
  }).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new Error(code === 'ECONNREFUSED' ? 'connection refused' : message || code);
  });
}
