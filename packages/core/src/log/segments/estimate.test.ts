import { expect, test } from 'vitest';
import { emptyClusterMemory } from '../../cluster/cluster-memory';
import { DAY, HOUR, MINUTE, SECOND } from '../../index';
import { ListedCluster, steady } from '../../testing/listed-cluster';
import { stageDefaults } from '../../testing/simulated-watch';

const MB = 1e6;

test('the estimated segment count stays within one on a back-dated log whose reader keeps the lookups busy', async () => {
  const topic = { backdateMs: HOUR, retentionMs: HOUR + 45 * SECOND, segmentMs: 6 * SECOND, writeRate: 4 };
  const [estimated, measured] = (['withheld', 'disk'] as const).map((segments) => {
    const cluster = { segments, retentionCheckIntervalMs: 3 * SECOND, resolutionMs: SECOND };
    return stageDefaults(topic, { commitIntervalMs: 700 }, cluster, SECOND).watch;
  });
  for (let poll = 0; poll < 150; poll++) {
    await Promise.all([estimated!.run(SECOND), measured!.run(SECOND)]);
    expect(
      Math.abs(estimated!.topic('orders').segments! - measured!.topic('orders').segments!),
    ).toBeLessThanOrEqual(1);
  }
});

test.each([0.15, 0.21, 0.26, 0.34])(
  'batches of %s of a segment leave the count low by at most that share, until three deletions show their size',
  async (batchShare) => {
    // The simulated broker writes each record as a batch of its own.
    const topic = {
      writeRate: 0.05,
      recordBytes: batchShare * MB,
      segmentBytes: MB,
      retentionBytes: 20 * MB,
    };
    const { watch, orders } = stageDefaults(topic, {}, { retentionCheckIntervalMs: MINUTE });
    await watch.run(2 * HOUR, () => {
      const real = orders.logs[0]!.segments.length;
      const shortBy = real - watch.topic('orders').segments!;
      const tolerance = Math.max(1, 0.1 * real);
      const deleted = watch.cluster.deletions.length >= 3;
      const moment = `segments missing of ${real}, ${deleted ? 'after' : 'before'} the third deletion`;
      expect(shortBy, moment).toBeGreaterThanOrEqual(-tolerance);
      expect(shortBy, moment).toBeLessThanOrEqual(deleted ? tolerance : 1 + batchShare * real);
    });
    expect(watch.cluster.deletions.length).toBeGreaterThan(3);
  },
);

test.each([true, false])(
  'the estimate counts no segments in the pauses between bursts (largest query: %s)',
  async (has) => {
    const bursts = [5, 4, 3, 2, 1].flatMap((days) => steady(50, MINUTE).map((at) => at - days * DAY));
    const cluster = new ListedCluster(bursts, [0]);
    cluster.config = { ...cluster.config, segmentMs: HOUR };
    cluster.hasLargestQuery = has;
    const { topics } = await cluster.poll(emptyClusterMemory());
    expect(topics[0]).toMatchObject({ segments: 5, segmentsSource: 'estimate' });
  },
);

test('a log of a thousand segments is counted within a tenth, and drawn in at most 32 spans', async () => {
  const cluster = new ListedCluster(steady(50_000, 1000 * 5 * MINUTE), [20_000]);
  cluster.config = { ...cluster.config, segmentMs: 5 * MINUTE };
  const { topics, subscriptions } = await cluster.poll(emptyClusterMemory());
  expect(Math.abs(topics[0]!.segments! - 1000)).toBeLessThan(100);
  const { spans } = subscriptions[0]!.partitions[0]!.segmentMap!;
  expect(spans.length).toBeLessThanOrEqual(32);
  expect(spans.reduce((sum, span) => sum + span.segments, 0)).toBe(topics[0]!.segments);
  expect([spans[0]!.from, spans.at(-1)!.to]).toEqual([0n, 50_000n]);
});
