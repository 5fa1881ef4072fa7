import { MINUTE, SECOND, UserError } from '@tideline/core';
import { basicAuthorization, callHttp } from '@tideline/io';
import type { Token } from './token-cache';

export const TOKEN_TIMEOUT_MS = 10 * SECOND;
const MAX_REPLY_BYTES = 256 * 1024;
/** For a token that does not say when it expires. */
const ASSUMED_LIFETIME_MS = 2 * MINUTE;

export interface OAuthClient {
  url: URL;
  id: string;
  secret: string;
  /** More fields for the request, such as `scope`. */
  fields: Record<string, string>;
  ca: string[] | undefined;
}

/** The client credentials grant. */
export async function requestToken(client: OAuthClient): Promise<Token> {
  const endpoint = `The token endpoint ${client.url.origin}${client.url.pathname}`;
  const { status, body } = await post(client).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`${endpoint} failed: ${error.message || error.code}`);
  });
  const { access_token: value, expires_in: seconds, error } = jsonObject(body);
  if (status !== 200) {
    const code = typeof error === 'string' && /^[a-z_]{1,40}$/.test(error) ? ` (${error})` : '';
    throw new UserError(`${endpoint} answered ${status}${code}`);
  }
  return tokenFrom(value, endpoint, secondsToMs(seconds));
}

/** `origin` says where the token came from, for an error. */
export function tokenFrom(value: unknown, origin: string, lifetimeMs = Number.NaN): Token {
  if (typeof value !== 'string' || !/^[\x21-\x7e]+$/.test(value))
    throw new UserError(`${origin} gave no access token`);
  const stated = [Date.now() + lifetimeMs, secondsToMs(claimsOf(value).exp)].filter(Number.isFinite);
  return { value, expiresAt: stated.length > 0 ? Math.min(...stated) : Date.now() + ASSUMED_LIFETIME_MS };
}

/** A JWT's claims, unverified: the broker does the checking. Empty for any other kind of token. */
export function claimsOf(token: string): Record<string, unknown> {
  return jsonObject(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
}

function post({ url, id, secret, fields, ca }: OAuthClient): Promise<{ status: number; body: string }> {
  const headers = {
    accept: 'application/json',
    authorization: basicAuthorization(id, secret),
    'content-type': 'application/x-www-form-urlencoded',
  };
  const form = new URLSearchParams({ grant_type: 'client_credentials', ...fields }).toString();
  return callHttp({ url, headers, body: form, ca, timeoutMs: TOKEN_TIMEOUT_MS }, async ({ status, text }) => {
    let body = '';
    for await (const piece of text(MAX_REPLY_BYTES)) body += piece;
    return { status, body };
  });
}

/** Some issuers send the number as text. NaN for anything else. */
function secondsToMs(seconds: unknown): number {
  return ['number', 'string'].includes(typeof seconds)
    ? Number.parseFloat(`${seconds}`) * SECOND
    : Number.NaN;
}

/** Empty for what is not JSON. The parser's own message would quote the text. */
export function jsonObject(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}
