import { evaluateAlerts, HOUR, type UndeliveredPage } from '@tideline/core';
import { sampleAlert, sampleNotification } from '@tideline/core/alert-samples';
import { waitFor } from '@tideline/lab';
import { DatabaseError } from '@tideline/store';
import { expect, test, vi } from 'vitest';
import { Rig, receiving } from './testing/rig';
import { Undelivered } from './undelivered';

vi.mock('@tideline/core', async (original) => {
  const core = await original<typeof import('@tideline/core')>();
  return { ...core, evaluateAlerts: vi.fn(core.evaluateAlerts) };
});

async function stage(status: number) {
  const receiver = await receiving(() => ({ status }));
  const channels = [{ name: 'hook', type: 'webhook', url: receiver.url }];
  const rig = await Rig.start({ channels, alerts: { repeat: '10m' } });
  async function undelivered(): Promise<readonly UndeliveredPage[] | undefined> {
    await rig.poll();
    return vi.mocked(evaluateAlerts).mock.lastCall?.[1].undelivered;
  }
  return { receiver, rig, undelivered };
}

test('a failing page is reported to each evaluation until it gets through, with the database down', async () => {
  const { receiver, rig, undelivered } = await stage(503);
  const down = () => Promise.reject(new DatabaseError('down'));
  vi.spyOn(rig.store, 'savePoll').mockImplementation(down);
  vi.spyOn(rig.store.alerts.outbox, 'pending').mockImplementation(down);
  await rig.stall('a');
  await expect.poll(undelivered, { timeout: 20_000 }).toMatchObject([{ channel: 'hook', state: 'retried' }]);
  receiver.respond = () => ({ status: 200 });
  await expect.poll(undelivered, { timeout: 20_000 }).toEqual([]);
});

test('a refusal lasts across restarts until a reminder is delivered', async () => {
  const { receiver, rig, undelivered } = await stage(404);
  await rig.stall('a');
  await rig.drained();
  const refused = [{ channel: 'hook', alertId: (await rig.alerts())[0]?.id, state: 'refused' }];
  expect(await undelivered()).toEqual(refused);
  await rig.restart();
  expect(await undelivered()).toEqual(refused);

  for (const [status, expected] of [
    [200, []],
    [404, refused],
    [200, []],
  ] as const) {
    receiver.respond = () => ({ status });
    const before = receiver.requests.length;
    await rig.poll(HOUR / 6);
    await waitFor('a reminder', () => receiver.requests.length > before);
    await rig.drained();
    expect(await undelivered()).toEqual(expected);
    await rig.restart();
    expect(await undelivered()).toEqual(expected);
  }
  expect(await rig.store.db.prisma.notificationAlert.count()).toBe(2);
});

test('only the latest message counts, and an alert that has ended is forgotten', () => {
  const [open, channels] = [[sampleAlert()], [{ name: 'ops' }]];
  const undelivered = new Undelivered([]);
  undelivered.onAttempt(sampleNotification(open, { createdAt: 2 }), 'failed');
  undelivered.onAttempt(sampleNotification(open, { createdAt: 1 }), 'delivered');
  expect(undelivered.list(open, channels, 3)).toEqual([
    { channel: 'ops', alertId: 'alert-1', state: 'refused' },
  ]);
  undelivered.list([], channels, 3);
  expect(undelivered.list(open, channels, 3)).toEqual([]);
});

test('a message counts as undelivered from when it is queued, and a failure stands until the next is answered', () => {
  const [open, channels] = [[sampleAlert()], [{ name: 'ops' }]];
  const undelivered = new Undelivered([]);
  const states = () => undelivered.list(open, channels, 9).map(({ state }) => state);
  const [first, second] = [1, 2].map((createdAt) => sampleNotification(open, { createdAt }));
  undelivered.onQueued(first!);
  expect(states()).toEqual(['waiting']);
  undelivered.onAttempt(first!, 'failed');
  undelivered.onQueued(second!);
  expect(states()).toEqual(['refused']);
  undelivered.onAttempt(second!, 'delivered');
  expect(states()).toEqual([]);
});
