import { API_ROOT, errorBody } from '@tideline/api';
import { MINUTE, NotFoundError, UserError } from '@tideline/core';
import { callHttp } from '@tideline/io';
import type { z } from 'zod';
import { describeError } from './errors';

const ANSWER_WITHIN_MS = MINUTE;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;

/** Throws a `NotFoundError` for what Tideline does not have, and a `UserError` for any other failure. */
export type ApiClient = <Answer>(
  endpoint: { method: 'GET' | 'PUT'; path: string; response: z.ZodType<Answer> },
  input: { query?: object; body?: object },
) => Promise<Answer>;

/** For the `--url` and `--token` of a command. */
export function apiClient(url: string, token: string | undefined): ApiClient {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UserError('--url must start with http:// or https://');
  const root = `${url.replace(/(\/api\/v1)?\/*$/, '')}${API_ROOT}`;
  const { origin } = new URL(url);

  return async ({ method, path, response }, { query = {}, body: sent }) => {
    const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
      value === null ? [] : [[name, String(value)]],
    );
    const call = {
      method,
      url: new URL(`${root}${path}?${new URLSearchParams(given)}`),
      headers: {
        ...(token && { authorization: `Bearer ${token.trim()}` }),
        ...(sent && { 'content-type': 'application/json' }),
      },
      body: sent && JSON.stringify(sent),
      timeoutMs: ANSWER_WITHIN_MS,
    };
    const { status, body } = await callHttp(call, async ({ status, text }) => {
      let json = '';
      for await (const piece of text(MAX_ANSWER_BYTES)) json += piece;
      return { status, body: await new Response(json).json().catch(() => null) };
    }).catch((error: unknown) => {
      throw new UserError(`cannot ask ${origin}: ${describeError(error)}`);
    });
    const refusal = errorBody.safeParse(body).data?.error;
    if (refusal) {
      const message = `${origin} refused: ${refusal.message}${status === 401 ? ' (give a token in TIDELINE_TOKEN)' : ''}`;
      throw refusal.code === 'not-found' ? new NotFoundError(message) : new UserError(message);
    }
    const { data } = response.safeParse(body);
    if (data === undefined)
      throw new UserError(
        `${origin} answered with HTTP ${status}, but not as a Tideline of this version does`,
      );
    return data;
  };
}
