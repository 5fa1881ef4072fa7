import { afterEach, expect, test, vi } from 'vitest';
import { fetchJson } from './request';

afterEach(() => vi.unstubAllGlobals());

test.for([
  ['there is no topic "orders"', 'There is no topic "orders".'],
  ['a body may be 1 MiB at most', 'A body may be 1 MiB at most.'],
  ['to: the stop must end in the future', 'to: the stop must end in the future.'],
  ['billing has no deadline on orders.', 'billing has no deadline on orders.'],
])('the error "%s" reaches a page as a sentence', async ([message, shown]) => {
  vi.stubGlobal('fetch', async () =>
    Response.json({ error: { code: 'bad-request', message } }, { status: 400 }),
  );
  await expect(fetchJson('/api/v1/topics')).rejects.toMatchObject({ code: 'bad-request', message: shown });
});
