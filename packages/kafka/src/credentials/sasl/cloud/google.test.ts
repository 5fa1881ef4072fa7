import { generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { defaultClusterSettings, MINUTE } from '@tideline/core';
import { temporaryFolderForFile } from '@tideline/testing';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { confineClouds } from '../../../testing/cloud-sandbox';
import { type Listening, listenOnLoopback } from '../../../testing/loopback';
import { presentedToken } from '../../../testing/presented-token';
import { type Connection, loadConnection } from '../..';

const ACCOUNT = 'tideline@shop.iam.gserviceaccount.com';
const folder = temporaryFolderForFile();
const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
let google: Listening;
let issued = 0;

/** Stands in for Google's token endpoint and for a machine's metadata server. */
beforeAll(async () => {
  const server = createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    response.setHeader('metadata-flavor', 'Google');
    if (request.url?.endsWith('/email')) return response.end(ACCOUNT);
    if (request.url?.endsWith('/universe-domain')) return response.end('googleapis.com');
    response.setHeader('content-type', 'application/json');
    if (form.has('assertion') && !isSigned(form.get('assertion') ?? '')) {
      return response
        .writeHead(400)
        .end('{"error":"invalid_grant","error_description":"Invalid JWT Signature."}');
    }
    response.end(JSON.stringify({ access_token: `ya29.${++issued}`, expires_in: 3600 }));
  });
  google = await listenOnLoopback(server);
});
afterAll(() => google.close());
beforeEach(() => {
  issued = 0;
  confineClouds({
    CLOUDSDK_CONFIG: folder,
    GCE_METADATA_HOST: google.address,
    METADATA_SERVER_DETECTION: 'assume-present',
  });
});

function isSigned(jwt: string): boolean {
  const dot = jwt.lastIndexOf('.');
  return verify(
    'sha256',
    Buffer.from(jwt.slice(0, dot)),
    keys.publicKey,
    Buffer.from(jwt.slice(dot + 1), 'base64url'),
  );
}

function keyFile(changes: object = {}): string {
  const file = {
    type: 'service_account',
    private_key_id: randomUUID(),
    private_key: keys.privateKey.export({ type: 'pkcs8', format: 'pem' }),
    client_email: ACCOUNT,
    token_uri: `http://${google.address}/token`,
  };
  return JSON.stringify({ ...file, ...changes }, null, 2);
}

function load(file?: string | Buffer): Promise<Connection> {
  if (file) {
    writeFileSync(join(folder, 'key.json'), file);
    vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', join(folder, 'key.json'));
  }
  const properties = {
    'security.protocol': 'SASL_SSL',
    'sasl.mechanism': 'OAUTHBEARER',
    'sasl.login.callback.handler.class': 'com.google.cloud.hosted.kafka.auth.GcpLoginCallbackHandler',
    'sasl.jaas.config': 'org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;',
  };
  return loadConnection({ ...defaultClusterSettings('default', ['127.0.0.1:1']), properties });
}

async function partsOf(connection: Connection): Promise<string[]> {
  return (await presentedToken(connection))
    .split('.')
    .map((part) => Buffer.from(part, 'base64url').toString());
}

it.each([
  ['a key file', () => keyFile()],
  ['a key file that PowerShell saved', () => Buffer.from(`\ufeff${keyFile()}`, 'utf16le')],
  ['the machine', () => undefined],
])('presents the access token of %s as Google’s own handler does', async (_, file) => {
  const connection = await load(file());
  const [header = '', claims = '', token] = await partsOf(connection);
  expect(JSON.parse(header)).toEqual({ typ: 'JWT', alg: 'GOOG_OAUTH2_TOKEN' });
  const { sub, scope, exp, iat } = JSON.parse(claims);
  expect([sub, scope, token, Math.round((exp - iat) / 600)]).toEqual([ACCOUNT, 'kafka', 'ya29.1', 6]);
  expect(await connection.principal()).toBe(ACCOUNT);
});

it('shares a token, and renews it halfway through its life', async () => {
  const file = keyFile();
  const tokenNow = async (): Promise<unknown> => (await partsOf(await load(file)))[2];
  expect([await tokenNow(), await tokenNow()]).toEqual(['ya29.1', 'ya29.1']);
  vi.setSystemTime(Date.now() + 31 * MINUTE);
  onTestFinished(() => void vi.useRealTimers());
  expect(await tokenNow()).toBe('ya29.2');
});

it('needs to be told the account of credentials that name none', async () => {
  const user = { type: 'authorized_user', client_id: 'a', client_secret: 'b', refresh_token: 'c' };
  const file = JSON.stringify({ ...user, token_uri: `http://${google.address}/token` });
  await expect(partsOf(await load(file))).rejects.toThrow('set GOOGLE_MANAGED_KAFKA_AUTH_PRINCIPAL');
  vi.stubEnv('GOOGLE_MANAGED_KAFKA_AUTH_PRINCIPAL', 'ann@example.com');
  expect(await (await load(file)).principal()).toBe('ann@example.com');
});

it('does not repeat a key that is given in place of its path', async () => {
  vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', JSON.stringify(JSON.parse(keyFile())));
  await expect(load()).rejects.toThrow(
    /^GOOGLE_APPLICATION_CREDENTIALS must be a file's path, not its content$/,
  );
});

it('tells a key that Google refuses from a file that is damaged', async () => {
  const other = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  });
  await expect(partsOf(await load(keyFile({ private_key: other })))).rejects.toThrow(
    'Google gave no token: invalid_grant',
  );
  await expect(load(keyFile().slice(0, 500))).rejects.toThrow(/key.json is not a JSON key file[^-]*$/);
  await expect(load(keyFile({ private_key: '' }))).rejects.toThrow('has no "private_key"');
  await expect(load(keyFile().replaceAll('\\n', '\\\\n'))).rejects.toThrow('has a damaged "private_key"');
});
