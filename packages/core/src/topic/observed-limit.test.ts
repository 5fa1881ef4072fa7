import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND, summarizeSubscription } from '../index';
import { gists, stage } from '../testing/paged-watch';

const MB = 1e6;
/** Two hours of records, in segments of five minutes. */
const SIZE_LIMITED = { retentionMs: 7 * DAY, retentionBytes: 72 * MB, segmentBytes: 3 * MB };

const HIDDEN_LIMITS = {
  'a tiered topic': (group = {}) =>
    stage({ ...SIZE_LIMITED, tiered: true }, group, { retentionCheckIntervalMs: 30 * SECOND }),
  'withheld sizes': (group = {}) => stage(SIZE_LIMITED, group, { showsBrokers: false }),
  'assumed settings': (group = {}) => {
    const staged = stage(SIZE_LIMITED, group, { showsBrokers: false });
    staged.watch.tamper(({ topics: [topic] }) => {
      topic!.config = { ...topic!.config!, retentionBytes: 'unlimited', source: 'config' };
    });
    return staged;
  },
};

async function observed(kind: keyof typeof HIDDEN_LIMITS = 'a tiered topic') {
  const staged = HIDDEN_LIMITS[kind]();
  staged.watch.skip(3 * HOUR);
  await staged.watch.run(20 * MINUTE);
  return staged;
}

describe.each(Object.keys(HIDDEN_LIMITS) as (keyof typeof HIDDEN_LIMITS)[])('with %s', (kind) => {
  test('the size limit is unchecked until it is seen to delete', async () => {
    const { watch, now } = HIDDEN_LIMITS[kind]();
    await watch.run(10 * MINUTE);
    expect(now()).toMatchObject({ sizeLimitChecked: false, sizeLimitObserved: false });
    expect(summarizeSubscription(watch.context('billing'))).toContain('size limit not checked');
  });

  test('the age at which records go is the window, and a reader that stops is paged in time', async () => {
    const { watch, billing, now } = await observed(kind);
    expect(now()).toMatchObject({ sizeLimitObserved: true, limit: 'retention.bytes' });
    expect(now().windowMs).toBeGreaterThan(105 * MINUTE);
    expect(now().windowMs).toBeLessThanOrEqual(2 * HOUR);
    expect(summarizeSubscription(watch.context('billing'))).toContain('retention.bytes (as observed)');
    billing.halt(0);
    await watch.run(140 * MINUTE);
    expect(gists(watch.pages)).toEqual(['billing critical', 'billing lost']);
    expect(watch.pages[0]!.alerts[0]!.deadlineAt).toBeLessThanOrEqual(watch.cluster.losses[0]!.at);
    expect(watch.lossesOf('billing')).toMatchObject([{ ranges: [{ cause: 'retention.bytes' }] }]);
  });
});

describe('an observed limit', () => {
  test('gives a window four times shorter when four times as much is written', async () => {
    const { watch, orders, now } = await observed();
    const before = now().windowMs!;
    orders.set({ writeRate: 40 });
    await watch.run(6 * MINUTE);
    expect(before / now().windowMs!).toBeGreaterThan(3.8);
    expect(before / now().windowMs!).toBeLessThan(4.8);
  });

  test('is kept across a restart, and forgotten when the settings change', async () => {
    const { watch, orders, now } = await observed();
    watch.restart();
    await watch.poll();
    expect(now().sizeLimitObserved).toBe(true);
    orders.set({ retentionBytes: 720 * MB });
    await watch.run(20 * MINUTE);
    expect(now()).toMatchObject({ sizeLimitObserved: false, sizeLimitChecked: false, windowMs: 7 * DAY });
  });

  test('is not learnt from a reader that purges', async () => {
    const { watch, now } = HIDDEN_LIMITS['a tiered topic']({ purges: true, readRate: 9 });
    await watch.run(HOUR);
    expect(watch.cluster.deletions.length).toBeGreaterThan(100);
    expect(now()).toMatchObject({ sizeLimitObserved: false, status: 'ok' });
  });

  test('is not learnt from records that expired, or that an operator deleted', async () => {
    const { watch, orders, now } = stage({ ...SIZE_LIMITED, retentionMs: HOUR, tiered: true });
    await watch.run(90 * MINUTE);
    orders.deleteRecords(0, 50_000);
    await watch.run(MINUTE);
    expect(now()).toMatchObject({ sizeLimitObserved: false, windowMs: HOUR });
  });
});
