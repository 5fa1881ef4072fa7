import { SECOND } from '@tideline/core';
import { GoogleAuth, gaxios } from 'google-auth-library';
import type { Token } from '../token-cache';
import { claimsOf, TOKEN_TIMEOUT_MS, tokenFrom } from '../token-endpoint';
import type { GoogleIdentity } from './google';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const PUBLIC_TOKEN_URL = 'https://oauth2.googleapis.com/token';

/** Google's Java library follows a key file's `token_uri`, as to a private endpoint. This one needs to be told. */
class Transporter extends gaxios.Gaxios {
  constructor(private readonly tokenUrl: string) {
    super({ timeout: TOKEN_TIMEOUT_MS });
  }

  override request<Data>(options: gaxios.GaxiosOptions = {}): gaxios.GaxiosPromise<Data> {
    return super.request(
      String(options.url) === PUBLIC_TOKEN_URL ? { ...options, url: this.tokenUrl } : options,
    );
  }
}

export async function fetchGoogleToken({ file, principal }: GoogleIdentity): Promise<Token> {
  const auth = new GoogleAuth({
    scopes: SCOPE,
    // Without one, the library runs gcloud and asks the metadata server for a project that Kafka has no use for.
    projectId: 'unused',
    ...(file && { credentials: file }),
    clientOptions: { transporter: new Transporter(String(file?.token_uri ?? PUBLIC_TOKEN_URL)) },
  });
  const client = await auth.getClient();
  const { token } = await client.getAccessToken();
  const { expiry_date: expiry, id_token: identity } = client.credentials;
  const access = tokenFrom(token, 'the issuer', (expiry ?? Number.NaN) - Date.now());
  const account = principal || (await auth.getCredentials()).client_email || claimsOf(identity ?? '').email;
  if (typeof account !== 'string') {
    throw new Error('the credentials name no account; set GOOGLE_MANAGED_KAFKA_AUTH_PRINCIPAL');
  }
  return { ...access, value: wrapForKafka(access, account) };
}

/** Managed Kafka takes the shape of a JWT, with the access token in the place of a signature. */
function wrapForKafka({ value, expiresAt }: Token, sub: string): string {
  const [iat, exp] = [Date.now(), expiresAt].map((at) => Math.floor(at / SECOND));
  const header = JSON.stringify({ typ: 'JWT', alg: 'GOOG_OAUTH2_TOKEN' });
  const claims = JSON.stringify({ exp, iat, scope: 'kafka', sub });
  return [header, claims, value].map((part) => Buffer.from(part).toString('base64url')).join('.');
}
