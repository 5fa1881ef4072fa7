import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../index';
import { gists, stage } from '../testing/paged-watch';
import { SimulatedWatch, START, stageDefaults } from '../testing/simulated-watch';

test('commits count down to their expiry, and the subscription outlives them', async () => {
  const { watch, billing, now } = stageDefaults({ retentionMs: 3 * DAY }, {}, { commitRetentionMs: 2 * DAY });
  await watch.run(HOUR);
  expect(now().commitExpiry).toBeNull();
  billing.set({ readRate: 0 });
  await watch.run(DAY + HOUR);
  const { commitExpiry, partitions } = now();
  expect(commitExpiry).toEqual({ at: START + HOUR + 2 * DAY, exact: true, retentionMs: 2 * DAY });
  expect(watch.firings.map(({ kind }) => kind)).toContain('commits-expiring');

  await watch.run(DAY);
  watch.restart();
  await watch.run(MINUTE);
  expect(now()).toMatchObject({ status: 'warning', activity: 'stopped', commitExpiry: null });
  expect(now().commitsGoneAt! - commitExpiry!.at).toBeLessThanOrEqual(11 * MINUTE);
  expect(now().partitions[0]!.committed).toBe(partitions[0]!.committed);
  expect(watch.openAlerts.map(({ kind }) => kind)).toContain('retention-risk');
});

describe('commits that expire', () => {
  test('over unread records page first, and go on being guarded', async () => {
    const { watch, billing, now } = stage({ retentionMs: 5 * HOUR }, {}, { commitRetentionMs: 2 * HOUR });
    await watch.run(5 * MINUTE);
    billing.halt(0);
    await watch.run(110 * MINUTE);
    expect(watch.pages).toMatchObject([{ alerts: [{ kind: 'commits-expiring' }] }]);
    expect(now().commitsGoneAt).toBeNull();
    await watch.run(4 * HOUR);
    expect(now()).toMatchObject({ status: 'lost', commitsGoneAt: expect.any(Number) });
    expect(watch.pages.map(({ alerts }) => alerts[0]!.kind)).toEqual(['commits-expiring', 'retention-risk']);
    expect(watch.lossesOf('billing')).toMatchObject([{ ranges: [{ from: 3000n }] }]);
  });

  test('with nothing unread page nobody', async () => {
    const { watch, orders, billing } = stage({ writeRate: 0 }, {}, { commitRetentionMs: 2 * HOUR });
    orders.write(10);
    await watch.run(5 * MINUTE);
    billing.halt(0);
    await watch.run(3 * HOUR);
    expect(gists(watch.messages)).toEqual(['billing warning', 'billing critical']);
    expect(watch.pages).toEqual([]);
  });

  test("count down by Kafka's default where the broker's settings are withheld", async () => {
    const { watch, billing, now } = stage({}, {}, { showsBrokers: false });
    await watch.run(5 * MINUTE);
    const stoppedAt = watch.cluster.now;
    billing.halt(0);
    await watch.run(MINUTE);
    expect(now().commitExpiry).toEqual({ at: stoppedAt + 7 * DAY, exact: false, retentionMs: 7 * DAY });
  });
});

test('commits that expire sooner than Kafka has it by default stay guarded where the setting is withheld', async () => {
  const topic = { retentionMs: 72 * HOUR, segmentMs: HOUR, writeRate: 1 };
  const { watch, billing } = stage(topic, {}, { showsBrokers: false, commitRetentionMs: 24 * HOUR });
  watch.options.intervalMs = 5 * MINUTE;
  watch.policy.intervalMs = 5 * MINUTE;
  await watch.run(30 * MINUTE);
  billing.set({ readRate: 0, members: 0 });
  await watch.run(76 * HOUR);
  expect(watch.pages[0].createdAt).toBeLessThan(watch.cluster.losses[0].at);
  expect(watch.lossesOf('billing')).toHaveLength(1);
});

test('subscriptions whose commits expired age out, and are capped until then', async () => {
  const watch = new SimulatedWatch({ commitRetentionMs: 90 * MINUTE }, { intervalMs: HOUR });
  watch.policy.cluster.maxGroups = 20;
  watch.cluster.addTopic({ name: 'orders' });
  for (let index = 0; index < 50; index++) {
    watch.cluster.addGroup({ id: `job-${index}`, topics: ['orders'], readRate: 0 });
    await watch.run(HOUR);
  }
  await watch.run(2 * HOUR);
  expect(watch.assessment.subscriptions).toHaveLength(20);
  await watch.run(30 * DAY);
  expect(watch.assessment.subscriptions).toEqual([]);
});
