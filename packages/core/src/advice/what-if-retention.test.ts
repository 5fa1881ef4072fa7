import { everyDay } from '@tideline/lab/simulated';
import { describe, expect, test } from 'vitest';
import { DAY, DEFAULT_RULE, HOUR, MINUTE, safeRetentionCut, whatIfRetention } from '../index';
import { stageDefaults, stageStopped } from '../testing/simulated-watch';
import { WEEK } from '../text/duration';

describe('a shorter retention', () => {
  const contextOf = (watch) => ({
    ...watch.context('billing'),
    subscriptions: watch.assessment.subscriptions,
    readers: watch.assessment.subscriptions.map((subscription) => ({ subscription, past: [] })),
    deletes: null,
    rules: [],
  });

  test.each([
    { retentionMs: 6 * HOUR, verdict: 'loses-data' },
    { retentionMs: 12 * HOUR, verdict: 'at-risk' },
    { retentionMs: 2 * DAY, verdict: 'safe' },
  ])('of $retentionMs ms is $verdict, and saves what it says', async ({ retentionMs, verdict }) => {
    const { watch, orders } = await stageStopped({ replicas: 2 }, 9 * HOUR, { brokers: 2 });
    const answer = whatIfRetention({ ...contextOf(watch), retentionMs, retentionBytes: null });
    expect(answer.groups).toMatchObject([{ group: 'billing', verdict }]);
    const before = watch.topic('orders').diskBytes!;
    orders.set({ retentionMs });
    await watch.run(6 * MINUTE);
    expect(answer.bytesSaved! / (before - watch.topic('orders').diskBytes!)).toBeCloseTo(1, 1);
    const lost = Number(watch.subscription('billing').lost);
    expect(Math.abs(Number(answer.groups[0]!.recordsLost) - lost)).toBeLessThanOrEqual(0.1 * lost);
  });

  test("is judged by the warning line of the group's own rule", async () => {
    const { watch } = await stageStopped({}, 9 * HOUR);
    const verdictUnder = (retentionMs, group, durationMs) => {
      const line = { durationMs, share: null };
      const rules = [{ ...DEFAULT_RULE, match: { group }, warning: line, critical: line }];
      return whatIfRetention({ ...contextOf(watch), rules, retentionMs, retentionBytes: null }).groups[0]!
        .verdict;
    };
    expect(verdictUnder(2 * DAY, 'billing', 2 * DAY)).toBe('at-risk');
    expect(verdictUnder(2 * DAY, 'another', 2 * DAY)).toBe('safe');
    expect(verdictUnder(12 * HOUR, 'billing', HOUR)).toBe('safe');
  });

  test('offered for a filling disk waits for a week of history, and leaves the slowest reader ok', async () => {
    const { watch, orders } = await stageStopped({}, 9 * HOUR);
    expect(safeRetentionCut(contextOf(watch))).toBeNull();
    const subscriptions = [{ ...watch.subscription('billing'), firstSeenAt: watch.cluster.now - WEEK }];
    orders.set({ retentionMs: safeRetentionCut({ ...contextOf(watch), subscriptions })!.retentionMs });
    await watch.run(10 * MINUTE);
    expect(watch.subscription('billing').status).toBe('ok');
    expect(watch.topic('orders').oldestRecordAgeMs).toBeLessThan(DAY);
  });
});

test('advice on a shorter retention allows for a nightly batch that has just run', async () => {
  const { watch } = stageDefaults(
    { segmentMs: HOUR },
    { readRate: everyDay(2, HOUR, 1e4, 0) },
    {},
    10 * MINUTE,
  );
  watch.skip(8 * DAY);
  await watch.run(WEEK + 2.5 * HOUR);
  const context = { ...watch.context('billing'), subscriptions: watch.assessment.subscriptions };
  expect(context.subscription.lagAgeMs).toBeLessThan(MINUTE);
  expect(safeRetentionCut(context)!.retentionMs).toBeGreaterThan(2 * DAY);
});
