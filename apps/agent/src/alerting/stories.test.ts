import { DAY, HOUR, MINUTE } from '@tideline/core';
import { pagerDutyService, type Receiver } from '@tideline/notify/testing';
import { expect, test } from 'vitest';
import { replayHistory } from './replay-history';
import { Rig, receiving } from './testing/rig';

// The real forecast on a simulated cluster, from the first poll to what arrives.

async function watch(file: object = {}, volumeBytes = 2 ** 50) {
  const [hook, pager] = await Promise.all([receiving(), receiving(pagerDutyService())]);
  const channels = [
    { name: 'hook', type: 'webhook', url: hook.url },
    { name: 'pager', type: 'pagerduty', url: pager.url, routingKey: 'k'.repeat(32) },
  ];
  const rig = await Rig.start(
    { interval: '20m', channels, ...file },
    { startAt: Date.now() - 2 * DAY, volumeBytes },
  );
  async function pollFor(ms: number): Promise<void> {
    for (let waited = 0; waited < ms; waited += 20 * MINUTE) {
      await rig.poll(20 * MINUTE);
      // Or a later message could overtake this poll's.
      await rig.drained();
    }
  }
  return { rig, hook, pager, channels, pollFor };
}

const bodies = (receiver: Receiver) => receiver.accepted().map(({ body }) => JSON.parse(body));
const gists = (hook: Receiver) => bodies(hook).map(({ type, data }) => `${type} ${data.alerts[0].severity}`);

/** A reader that keeps up for an hour on ten hours of retention, and then stops. */
async function stopAReader({ rig, pollFor }: Awaited<ReturnType<typeof watch>>) {
  rig.cluster.addTopic({ name: 'orders', writeRate: 10, retentionMs: 10 * HOUR, segmentMs: 10 * MINUTE });
  const group = rig.cluster.addGroup({ id: 'billing', topics: ['orders'], reset: 'latest' });
  await pollFor(HOUR);
  group.set({ readRate: 0 });
  return group;
}

test('a stopped group is warned, paged and loses data; its reset brings no word of recovery', async () => {
  const scene = await watch({ alerts: { repeat: '7d' } });
  const { rig, hook, pager, pollFor } = scene;
  const group = await stopAReader(scene);
  await pollFor(11 * HOUR);
  group.set({ readRate: 1000 });
  await pollFor(2 * HOUR);
  expect(gists(hook)).toEqual([
    'alert.firing warning',
    'alert.firing warning',
    'alert.firing critical',
    'alert.firing lost',
  ]);
  const critical = bodies(hook)[2];
  expect(Date.parse(critical.timestamp)).toBeLessThan(rig.cluster.losses[0]!.at - HOUR);
  expect(critical.data.alerts[0].details.actions[0].purpose).toMatch(
    /raise retention.ms. Disk cost: up to [\d.]+ \w+ more/,
  );

  const [alert, ...others] = await rig.alerts();
  expect(others).toEqual([]);
  expect(alert).toMatchObject({
    state: 'firing',
    summary: expect.stringContaining('skipped by an offset reset'),
  });
  await rig.store.alerts.acknowledge({ alertId: alert!.id, author: 'admin', note: '', at: rig.cluster.now });
  await pollFor(1);
  expect(bodies(hook).at(-1).data.title).toBe('[default] Loss acknowledged: billing on orders');
  expect(bodies(pager).map((event) => event.event_action)).toEqual([
    'trigger',
    'trigger',
    'resolve',
    'resolve',
  ]);
});

test('a group that was dead with a loss reaches no pager, and an idle one heading for a loss pages once', async () => {
  const { rig, hook, pager, pollFor } = await watch();
  rig.cluster.addTopic({ name: 'old', writeRate: 10, retentionMs: HOUR, segmentMs: 10 * MINUTE });
  rig.cluster.addTopic({ name: 'orders', writeRate: 10, retentionMs: 10 * HOUR, segmentMs: 10 * MINUTE });
  rig.cluster.addGroup({ id: 'long-dead', topics: ['old'], readRate: 0 });
  rig.cluster.addGroup({ id: 'idle', topics: ['orders'], readRate: 0 });
  rig.cluster.advanceTo(rig.cluster.now + 9 * HOUR);
  await pollFor(3 * HOUR);
  expect((await rig.alerts()).sort((a, b) => Number(a.dormant) - Number(b.dormant))).toMatchObject([
    { group: 'idle', kind: 'data-lost', pages: true },
    { group: 'long-dead', kind: 'data-lost', quietReason: 'dormant' },
  ]);
  const told = bodies(hook).map(({ data }) =>
    data.alerts.map(({ group, severity }) => `${group} ${severity}`),
  );
  expect(told.sort()).toEqual([['idle critical'], ['idle lost'], ['long-dead lost']]);
  expect(bodies(pager)).toMatchObject([
    { event_action: 'trigger', payload: { summary: expect.stringContaining('Critical: idle on orders') } },
  ]);
});

test('a filling volume names its topic, and a cut that deletes no unread data', async () => {
  const { rig, hook, pager, pollFor } = await watch({}, 200e9);
  const clicks = rig.cluster.addTopic({ name: 'clicks', retentionMs: 'unlimited', segmentMs: HOUR });
  rig.cluster.addGroup({ id: 'reader', topics: ['clicks'] });
  await rig.poll();
  await rig.poll(6 * DAY);
  clicks.set({ writeRate: 1000 });
  rig.cluster.advanceTo(rig.cluster.now + DAY + 12 * HOUR);
  await pollFor(3 * HOUR);
  expect(bodies(hook)[0].data.alerts[0]).toMatchObject({
    kind: 'volume-filling',
    details: {
      summary: expect.stringContaining('Behind it: clicks'),
      actions: [
        {
          purpose: expect.stringContaining('deletes no unread data'),
          command: expect.stringContaining('clicks'),
        },
      ],
    },
  });
  expect(pager.requests).toEqual([]);
});

test('a replay of the config in force gives the alerts that were sent, and another config gives its own', async () => {
  const scene = await watch({ alerts: { repeat: '7d' } });
  const { rig, hook, pager, channels, pollFor } = scene;
  const group = await stopAReader(scene);
  await pollFor(9 * HOUR);
  group.set({ readRate: 1000 });
  await pollFor(2 * HOUR);
  const replay = (file: object) =>
    replayHistory(rig.store, rig.readConfig({ interval: '20m', channels, ...file }), {
      from: Date.now() - 3 * DAY,
      to: Date.now(),
    });

  const { firedAt, resolvedAt, peakSeverity } = (await rig.alerts())[0]!;
  const same = await replay({});
  expect(same.alerts).toMatchObject([{ group: 'billing', firedAt, resolvedAt, peakSeverity }]);
  expect(same.notifications).toHaveLength(hook.requests.length + pager.requests.length);

  const rule = { name: 'mine', match: { group: 'bill*' }, stalledFor: 'off' };
  expect((await replay({ rules: [{ ...rule, warning: '20m', critical: '10m' }] })).alerts).toEqual([]);
  const eager = await replay({ rules: [{ ...rule, warning: '80%', critical: '1m' }] });
  expect(eager.alerts).toMatchObject([{ rule: 'mine', peakSeverity: 'warning' }]);
  expect(eager.alerts[0]!.firedAt).toBeLessThan(firedAt! + 3 * HOUR);
  expect(eager.notifications.map(({ channel }) => channel)).toEqual(['hook', 'hook']);
});

test('a replay tries other times for a stall and for old lag, as one alert', async () => {
  const scene = await watch({ rules: [{ name: 'quiet', stalledFor: 'off' }] });
  const { rig, channels, pollFor } = scene;
  const group = await stopAReader(scene);
  const stoppedAt = rig.cluster.now;
  await pollFor(3 * HOUR);
  group.set({ readRate: 1000 });
  await pollFor(HOUR);
  const replay = (rule: object) =>
    replayHistory(
      rig.store,
      rig.readConfig({ interval: '20m', channels, rules: [{ name: 'mine', ...rule }] }),
      {
        from: Date.now() - 3 * DAY,
        to: Date.now(),
      },
    );

  expect(await rig.alerts()).toEqual([]);
  expect((await replay({ stalledFor: '4h' })).alerts).toEqual([]);
  expect((await replay({ stalledFor: '50m' })).alerts).toMatchObject([
    { kind: 'reader-stalled', firedAt: stoppedAt + HOUR, resolution: 'recovered' },
  ]);
  const both = await replay({ stalledFor: '50m', maxLagAge: '90m', pageLagAge: true });
  expect(both.alerts).toMatchObject([
    { kind: 'lag-age', firedAt: stoppedAt + HOUR, resolution: 'recovered' },
  ]);
  expect(both.notifications.map(({ channel, reason }) => `${channel} ${reason}`)).toEqual([
    'hook firing',
    'hook firing',
    'pager firing',
    'hook resolved',
    'pager resolved',
  ]);
});
