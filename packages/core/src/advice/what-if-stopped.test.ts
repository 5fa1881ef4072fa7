import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, WEEK, whatIfStopped } from '../index';
import { START, stageStopped } from '../testing/simulated-watch';

const GB = 1e9;

describe('can this group stop from Friday 18:00 to Monday 08:00', () => {
  const from = START + 2 * WEEK + 4 * DAY + 18 * HOUR;
  const to = from + 62 * HOUR;
  const quietWeekends = (at) => ((at - START) % WEEK >= 5 * DAY ? 20 : 100);
  const lastTwoWeeks = Array.from({ length: 14 * 24 }, (_, hour) => ({
    from: START + hour * HOUR,
    to: START + (hour + 1) * HOUR,
    bytes: quietWeekends(START + hour * HOUR) * 1000 * 3600,
  }));
  const ask = (watch, traffic, readSpeed = null) => {
    const { cluster, ...entry } = watch.context('billing');
    return whatIfStopped({
      now: cluster.sampledAt,
      cluster,
      subscriptions: [{ ...entry, traffic, past: [] }],
      from,
      to,
      readSpeed,
    });
  };

  test('yes, with the time to spare and the end of the catch-up', async () => {
    const { watch } = await stageStopped({}, 0);
    const answer = ask(watch, [], 3);
    expect(answer.verdict).toBe('safe');
    expect(answer.topics[0]!.marginMs! / HOUR).toBeCloseTo(168 - 62, 1);
    expect((answer.topics[0]!.caughtUpAt! - to) / HOUR).toBeCloseTo(31, 1);
  });

  test('no under 48 hours of retention, and the remedy makes it yes', async () => {
    const { watch, orders } = await stageStopped({ retentionMs: 48 * HOUR }, 0);
    const [topic] = ask(watch, []).topics;
    expect(topic).toMatchObject({ verdict: 'unsafe', limit: 'retention.ms' });
    expect((topic!.lossAt! - from) / HOUR).toBeCloseTo(48, 1);
    orders.set({ retentionMs: topic!.remedy!.changes[0]!.to });
    await watch.run(MINUTE);
    expect(ask(watch, []).verdict).toBe('safe');
  });

  test.each([
    { retentionBytes: 10 * GB, verdict: 'safe' },
    { retentionBytes: 7 * GB, verdict: 'unsafe' },
  ])(
    "last week's quiet weekend decides it under $retentionBytes bytes",
    async ({ retentionBytes, verdict }) => {
      const { watch, billing } = await stageStopped({ writeRate: quietWeekends, retentionBytes }, 0);
      const answer = ask(watch, lastTwoWeeks);
      expect(answer).toMatchObject({ verdict, topics: [{ trafficBasis: 'last-week' }] });
      watch.cluster.advanceTo(from);
      billing.set({ readRate: 0 });
      watch.cluster.advanceTo(to);
      const lostAt = watch.cluster.losses[0]?.at ?? null;
      if (verdict === 'safe') expect(lostAt).toBeNull();
      else expect(Math.abs(lostAt! - answer.topics[0]!.lossAt!)).toBeLessThan(20 * MINUTE);
    },
  );

  test('no when the loss comes during a slow catch-up', async () => {
    const { watch } = await stageStopped({ retentionMs: 3 * DAY }, 0);
    const [topic] = ask(watch, [], 0.5).topics;
    expect(topic!.reason).toContain('while the group catches up');
    expect((topic!.lossAt! - to) / HOUR).toBeCloseTo(20, 0);
  });

  test('no when the commits would expire', async () => {
    const { watch } = await stageStopped({}, 0, { commitRetentionMs: DAY });
    expect(ask(watch, [])).toMatchObject({ verdict: 'unsafe', commitsExpireAt: from + DAY });
  });

  test('the disk is named when the remedy would not fit', async () => {
    const { watch } = await stageStopped({ retentionMs: DAY }, 0, { volumeBytes: 15 * GB });
    expect(ask(watch, []).volumesAtRisk).toMatchObject([{ broker: 1 }]);
  });

  test('unknown while the cluster cannot be read', async () => {
    const { watch } = await stageStopped({}, 0);
    watch.cluster.unreachable = true;
    await watch.run(MINUTE);
    expect(ask(watch, []).verdict).toBe('unknown');
  });
});
