import { accessOf, type Endpoint, endpoints, type Operation } from '@tideline/api';
import {
  type AuthSettings,
  currentConfig,
  hashToken,
  newToken,
  PEER_ADDRESS_HEADER,
  publishConfig,
  refuseMetrics,
} from '@tideline/config';
import { HOUR, MINUTE } from '@tideline/core';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { answerMetrics } from '../metrics';
import { call, refusal, requestTo, send, temporaryConfig } from '../testing/in-process';

const config = temporaryConfig();
const password = 'a long password';
const viewerToken = newToken();
const pusherToken = newToken();
const silence = { match: { group: 'a' }, endsAt: 'now+1h', reason: 'upgrade', author: 'someone else' };

function configure(change: Partial<AuthSettings> = {}): void {
  const users = [{ name: 'on-call', role: 'operator' as const, password }];
  const tokens = [
    { name: 'wall', role: 'viewer' as const, tokenHash: hashToken(viewerToken) },
    { name: 'job', role: 'pusher' as const, tokenHash: hashToken(pusherToken) },
  ];
  publishConfig({
    ...config,
    publicUrl: 'https://tideline.example',
    auth: { ...config.auth, users, tokens, ...change },
  });
}

function signIn(address: string, given = password): Promise<Response> {
  return send('signIn', {
    body: { name: 'on-call', password: given },
    headers: { [PEER_ADDRESS_HEADER]: address },
  });
}

async function session(): Promise<{ cookie: string }> {
  return { cookie: (await signIn('192.0.2.1')).headers.get('set-cookie')!.split(';')[0]! };
}

beforeEach(() => configure());
afterEach(() => vi.useRealTimers());

describe('with sign-in', () => {
  it('every operation asks for its role', async () => {
    const viewer = { authorization: `Bearer ${viewerToken}` };
    const open: string[] = [];
    for (const [name, endpoint] of Object.entries(endpoints) as [Operation, Endpoint][]) {
      if ((await send(name)).status !== 401) open.push(name);
      const { status } = await send(name, { headers: viewer });
      expect(status === 403, name).toBe(['operator', 'pusher'].includes(accessOf(endpoint)));
      expect(status, name).not.toBe(401);
    }
    expect(open).toEqual(['getSession', 'signIn', 'signOut']);
    expect((await answerMetrics(requestTo('/metrics'))).status).toBe(401);
    expect((await answerMetrics(requestTo('/metrics', { headers: viewer }))).status).toBe(200);
  });

  it("a pusher's token may push, and may read nothing", async () => {
    const headers = { authorization: `Bearer ${pusherToken}` };
    const allowed: string[] = [];
    for (const name of Object.keys(endpoints) as Operation[])
      if ((await send(name, { headers })).status !== 403) allowed.push(name);
    expect(allowed).toEqual(['pushPositions', 'getSession', 'signIn', 'signOut']);
    expect((await answerMetrics(requestTo('/metrics', { headers }))).status).toBe(403);
    expect(
      refuseMetrics(currentConfig(), { address: '192.0.2.1', host: 'localhost', ...headers })?.code,
    ).toBe('forbidden');
  });

  it('a change bears the signed-in name, whatever the body says', async () => {
    expect((await call('addSilence', { body: silence, headers: await session() })).silence.author).toBe(
      'on-call',
    );
  });

  it("the cookie is out of scripts' reach, and Secure behind https", async () => {
    expect((await signIn('192.0.2.1')).headers.get('set-cookie')).toMatch(
      /Max-Age=43200; HttpOnly; SameSite=Lax; Secure$/,
    );
  });

  it('a session ends with its lifetime, a new password, or signing out', async () => {
    const headers = await session();
    const user = async (): Promise<string | undefined> => (await call('getSession', { headers })).user?.name;
    vi.setSystemTime(Date.now() + 13 * HOUR);
    expect(await user()).toBeUndefined();
    vi.useRealTimers();
    configure({ users: [{ name: 'on-call', role: 'operator', password: 'another password' }] });
    expect(await user()).toBeUndefined();
    configure();
    expect(await user()).toBe('on-call');
    await call('signOut', { headers });
    expect(await user()).toBeUndefined();
  });

  it('failures are limited, even when sent together, and lock no other address out', async () => {
    const guesses = await Promise.all(Array.from({ length: 30 }, () => signIn('192.0.2.2', 'a wrong guess')));
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(5);
    const refused = await signIn('192.0.2.2');
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await signIn('192.0.2.3')).status).toBe(200);
    vi.setSystemTime(Date.now() + 11 * MINUTE);
    expect((await signIn('192.0.2.2')).status).toBe(200);
  });
});

describe('without sign-in', () => {
  beforeEach(() => configure({ users: [], tokens: [] }));

  it.each([
    ['a script', {}, 201],
    ['our own page', { origin: 'http://localhost' }, 201],
    ['our own page behind a proxy that replaces Host', { origin: 'https://tideline.example' }, 201],
    [
      'a browser that vouches for it',
      { origin: 'https://alias.example', 'sec-fetch-site': 'same-origin' },
      201,
    ],
    ['another site', { origin: 'https://other.example' }, 403],
    ['another port', { origin: 'http://localhost:3000' }, 403],
    ['a sandboxed frame', { origin: 'null' }, 403],
    ['a sibling site', { 'sec-fetch-site': 'same-site' }, 403],
  ])('a change from %s', async (_, headers, status) => {
    expect((await send('addSilence', { body: silence, headers })).status).toBe(status);
  });

  it('an unknown host name is refused', async () => {
    expect(await refusal(send('getReport', { headers: { host: 'other.example' } }))).toMatch(
      /^421 .*--allowed-hosts/,
    );
  });
});
