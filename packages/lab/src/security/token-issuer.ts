import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { KeyPair } from './authority';

export const TOKEN_AUDIENCE = 'kafka';
export const TOKEN_ISSUER = 'tideline-lab';

/** An OAuth token endpoint on loopback, for the client credentials grant. A client's secret is `ID-secret`. */
export class TokenIssuer {
  lifetimeSeconds = 3600;
  audience = TOKEN_AUDIENCE;
  /** The form of each request that got a token. */
  readonly granted: URLSearchParams[] = [];
  readonly #keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  readonly #server: Server;

  constructor({ key, certificate }: KeyPair) {
    const tls = { key: readFileSync(key), cert: readFileSync(certificate) };
    this.#server = createServer(tls, (request, response) => void this.#answer(request, response));
  }

  get url(): string {
    return `https://127.0.0.1:${(this.#server.address() as AddressInfo).port}/token`;
  }

  /** The JSON Web Key Set with which a broker checks the tokens. */
  get keySet(): string {
    const key = this.#keys.publicKey.export({ format: 'jwk' });
    return JSON.stringify({ keys: [{ ...key, kid: TOKEN_ISSUER, alg: 'RS256', use: 'sig' }] });
  }

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  tokenFor(subject: string): string {
    const iat = Math.floor(Date.now() / 1000);
    const exp = iat + this.lifetimeSeconds;
    const claims = { sub: subject, aud: this.audience, iss: TOKEN_ISSUER, jti: randomUUID(), iat, exp };
    const signed = [{ alg: 'RS256', kid: TOKEN_ISSUER }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), this.#keys.privateKey).toString('base64url')}`;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (status: number, reply: object): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    if (request.url?.endsWith('/openid-configuration')) return send(200, this.#description());
    const form = new URLSearchParams(await text(request));
    const id = clientOf(request, form);
    if (id === null || form.get('grant_type') !== 'client_credentials')
      return send(401, { error: 'invalid_client' });
    this.granted.push(form);
    send(200, { access_token: this.tokenFor(id), token_type: 'Bearer', expires_in: this.lifetimeSeconds });
  }

  /** What Microsoft's library asks an authority for first. */
  #description(): object {
    const { origin } = new URL(this.url);
    const endpoints = {
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: this.url,
      jwks_uri: `${origin}/keys`,
    };
    return { issuer: `${origin}/tenant/v2.0`, ...endpoints };
  }
}

/** Entra's clients put their secret in the form, or an assertion, which is left for the test to check. */
function clientOf(request: IncomingMessage, form: URLSearchParams): string | null {
  if (form.has('client_assertion')) return form.get('client_id');
  const basic = request.headers.authorization?.replace('Basic ', '');
  const [id, secret] = basic
    ? Buffer.from(basic, 'base64').toString().split(':')
    : [form.get('client_id'), form.get('client_secret')];
  return id && secret === `${id}-secret` ? id : null;
}
