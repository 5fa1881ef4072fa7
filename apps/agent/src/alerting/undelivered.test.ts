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
  await expect.poll(undelivered, { timeout: 20_000 }).toMatchObject([{ channel: 'hook', refused: false }]);
  receiver.respond = () => ({ status: 200 });
  await expect.poll(undelivered, { timeout: 20_000 }).toEqual([]);
});

test('a refusal lasts across restarts until a reminder is delivered', async () => {
  const { receiver, rig, undelivered } = await stage(404);
  await rig.stall('a');
  await rig.drained();
  const refused = [{ channel: 'hook', alertId: (await rig.alerts())[0]?.id, refused: true }];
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
    { channel: 'ops', alertId: 'alert-1', refused: true },
  ]);
  undelivered.list([], channels, 3);
  expect(undelivered.list(open, channels, 3)).toEqual([]);
});
