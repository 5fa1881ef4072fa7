import { accessOf, type Endpoint, endpoints, type Operation } from '@tideline/api';
import { hashToken, newToken, PEER_ADDRESS_HEADER, publishConfig } from '@tideline/config';
import { MINUTE } from '@tideline/core';
import { afterEach, expect, it, vi } from 'vitest';
import { answerMetrics } from '../metrics';
import { call, refusal, requestTo, send, temporaryConfig } from '../testing/in-process';

const config = temporaryConfig();
const password = 'a long password';
const random = newToken();
const chosen = 'a-token-that-a-person-chose';
const tokens = Object.entries({ random, chosen }).map(([name, token]) => ({
  name,
  role: 'viewer' as const,
  tokenHash: hashToken(token),
}));
const users = [{ name: 'on-call', role: 'viewer' as const, password }];
publishConfig({ ...config, auth: { ...config.auth, tokens, users } });

afterEach(() => vi.useRealTimers());

function from(address: string, token: string): { headers: Record<string, string> } {
  return { headers: { [PEER_ADDRESS_HEADER]: address, authorization: `Bearer ${token}` } };
}

async function scrape(address: string, token: string): Promise<number> {
  return (await answerMetrics(requestTo('/metrics', from(address, token)))).status;
}

function guess(address: string, times = 20): Promise<number[]> {
  return Promise.all(Array.from({ length: times }, () => scrape(address, newToken())));
}

it('an address gets 20 wrong tokens in ten minutes, even when they are sent together', async () => {
  vi.setSystemTime(Date.now());
  expect((await guess('192.0.2.1', 50)).filter((status) => status === 401)).toHaveLength(20);
  vi.setSystemTime(Date.now() + 4 * MINUTE);
  const refused = send('getReport', from('192.0.2.1', 'wrong'));
  expect((await refused).headers.get('retry-after')).toBe('360');
  expect(await refusal(refused)).toBe('429 too many wrong tokens from this address; try again in 6m');
  vi.setSystemTime(Date.now() + 6 * MINUTE);
  expect(await scrape('192.0.2.1', 'wrong')).toBe(401);
});

it('past the limit no route tells a right guess from a wrong one', async () => {
  // This route needs no token, but says whose it is.
  for (let sent = 0; sent < 20; sent++) await call('getSession', from('192.0.2.2', 'wrong'));
  expect((await call('getSession', from('192.0.2.2', chosen))).user).toBeNull();
  expect(await scrape('192.0.2.2', chosen)).toBe(429);
  for (const [name, endpoint] of Object.entries(endpoints) as [Operation, Endpoint][]) {
    if (accessOf(endpoint) === 'anyone') continue;
    expect((await send(name, from('192.0.2.2', chosen))).status, name).toBe(429);
  }
});

it('a stranger locks out no other address', async () => {
  await guess('192.0.2.3');
  expect(await scrape('192.0.2.4', chosen)).toBe(200);
});

it('a stranger at the same address locks out neither a random token nor one that is in use', async () => {
  expect(await scrape('192.0.2.5', chosen)).toBe(200);
  await guess('192.0.2.5');
  expect(await scrape('192.0.2.5', chosen)).toBe(200);
  expect(await scrape('192.0.2.5', random)).toBe(200);
  expect(await scrape('192.0.2.5', 'wrong')).toBe(429);
});

it('a person whose proxy adds a token of its own can sign in and read', async () => {
  await guess('192.0.2.6');
  const { headers } = from('192.0.2.6', 'from-the-proxy');
  const signedIn = await send('signIn', { headers, body: { name: 'on-call', password } });
  const cookie = signedIn.headers.get('set-cookie')!.split(';')[0]!;
  expect((await send('getOverview', { headers: { ...headers, cookie } })).status).toBe(200);
});
