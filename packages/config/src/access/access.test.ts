import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolderForFile } from '@tideline/testing';
import { describe, expect, it } from 'vitest';
import type { FlagValues } from '../flags';
import { type Config, loadConfig } from '../load';
import { hashPassword, hashToken, isRightPassword, newToken } from './credentials';
import { isKnownHost } from './known-hosts';
import { assertAccessIsSafe, needsSignIn, refuseMetrics } from './policy';

const directory = temporaryFolderForFile();

function configOf(flags: FlagValues, auth: object = {}, env: Record<string, string> = {}): Config {
  writeFileSync(join(directory, 'tideline.yaml'), JSON.stringify({ auth }));
  return loadConfig({ config: 'tideline.yaml', ...flags }, { directory, env });
}

describe('where sign-in is needed', () => {
  it.each(['127.0.0.1:9480', 'localhost:9480', '[::1]:9480'])('not on %s', (listen) => {
    expect(needsSignIn(configOf({ listen }))).toBe(false);
  });

  it.each(['0.0.0.0:9480', ':9480', '[::]:9480', '192.0.2.1:9480'])('on %s, unless turned off', (listen) => {
    expect(() => assertAccessIsSafe(configOf({ listen }))).toThrow(/needs sign-in.*--no-auth/);
    expect(needsSignIn(configOf({ listen }))).toBe(true);
    expect(needsSignIn(configOf({ listen, 'no-auth': 'true' }))).toBe(false);
  });

  it('on loopback too once it is set up, and never both on and off', () => {
    const env = { TIDELINE_ADMIN_PASSWORD: 'long enough' };
    expect(needsSignIn(configOf({}, {}, env))).toBe(true);
    expect(() => assertAccessIsSafe(configOf({ 'no-auth': 'true' }, {}, env))).toThrow(
      'both set up and turned off',
    );
  });

  it("for a lone agent's metrics", () => {
    const token = newToken();
    const config = configOf({}, { tokens: [{ name: 'prometheus', tokenHash: hashToken(token) }] });
    const host = 'localhost:9480';
    const address = '192.0.2.1';
    expect(refuseMetrics(config, { address, host })?.code).toBe('unauthenticated');
    expect(refuseMetrics(config, { address, host, authorization: `Bearer ${hashToken(token)}` })?.code).toBe(
      'unauthenticated',
    );
    expect(refuseMetrics(config, { address, host, authorization: `Bearer ${token}` })).toBeNull();
  });
});

describe('host names', () => {
  const config = configOf({ 'public-url': 'https://tideline.example', 'allowed-hosts': '*.svc.example' });

  it.each([
    'localhost:1',
    '127.0.0.1',
    '[::1]:9480',
    '192.0.2.1:80',
    'Tideline.Example.',
    'web.svc.example:80',
  ])('knows %s', (host) => expect(isKnownHost(config, host)).toBe(true));

  it.each([
    null,
    '',
    'other.example',
    'tideline.example.other.example',
    '127.0.0.1.other.example',
    'a@localhost',
  ])('does not know %j', (host) => expect(isKnownHost(config, host)).toBe(false));
});

describe('the auth section', () => {
  const oidc = { issuer: 'https://id.example', clientId: 'tideline', viewers: { anyone: true } };

  it.each([
    [{ users: [{ name: 'a' }] }, 'needs either passwordHash or password'],
    [{ users: [{ name: 'a', password: 'tiny' }] }, 'at least 8 characters'],
    [{ users: [{ name: 'a', passwordHash: 'tiny' }] }, 'tideline auth hash-password'],
    [{ users: [1, 2].map(() => ({ name: 'a', password: 'long enough' })) }, 'is used twice'],
    [{ tokens: [{ name: 'a', token: 'tiny' }] }, 'at least 24 characters'],
    [{ oidc: { ...oidc, issuer: 'http://id.example' } }, 'https://'],
    [{ oidc: { ...oidc, viewers: {} } }, 'lets nobody in'],
    [{ trustedProxies: ['10.0.0.0/33'] }, 'must be an IP address'],
    [{ allowedHosts: ['https://a.example'] }, 'no scheme or port'],
  ])('refuses %j without repeating a secret', (auth, message) => {
    expect(() => configOf({}, auth)).toThrow(message);
    expect(() => configOf({}, auth)).not.toThrow('tiny');
  });
});

it('a password hash is salted, and fits only its password', async () => {
  const [passwordHash, again] = await Promise.all([
    hashPassword('caf\u00e9 au lait'),
    hashPassword('caf\u00e9 au lait'),
  ]);
  expect(again).not.toBe(passwordHash);
  expect(await isRightPassword('cafe\u0301 au lait', { passwordHash })).toBe(true);
  expect(await isRightPassword('cafe au lait', { passwordHash })).toBe(false);
  expect(await isRightPassword('', undefined)).toBe(false);
});
