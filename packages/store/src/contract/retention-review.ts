import { DAY, HOUR, testNotification, WEEK } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { readWeeklyReport } from '../review/weekly-report';
import { aSubscription, aTopic } from '../testing/assessments';
import { Harness, type NewDatabase, openForTest, pollsBetween, T0 } from '../testing/harness';

const ODD_NAME = 'nul\0 "quoted" \\ 🌊';

export function describeRetentionReview(newDatabase: NewDatabase): void {
  describe('the retention review', () => {
    test('follows a reader that turns unknown or is retired, though finished days are read once', async () => {
      const harness = await Harness.open(await newDatabase());
      const topics = [aTopic('orders')];
      let now = T0 + 2 * DAY;
      await harness.import(
        pollsBetween(T0, now + 1, 6 * HOUR, (at) => ({
          topics,
          subscriptions: [aSubscription('batch', 'orders', { lagAgeMs: at === T0 ? 5 * HOUR : 0 })],
        })),
      );
      const evidenceWith = async (changes: object): Promise<unknown> => {
        now += 1000;
        await harness.save(now, { topics, subscriptions: [aSubscription('batch', 'orders', changes)] });
        return (await harness.store.review.topics({ now, teams: [] }, DAY))[0]?.evidence;
      };
      const unknown = { status: 'unknown', lagAgeMs: null };
      expect(await evidenceWith({ lagAgeMs: DAY })).toMatchObject({ worstLagAgeMs: DAY });
      expect(await evidenceWith(unknown)).toMatchObject({ worstLagAgeMs: DAY });
      expect(await evidenceWith({ retired: true })).toMatchObject({ worstLagAgeMs: null, observedMs: 0 });
    });

    test('gives each reader under its own name, and names what was not checked', async () => {
      const harness = await Harness.open(await newDatabase());
      const subscriptions = [
        aSubscription(ODD_NAME, 'orders', { headroomMs: HOUR, sizeLimitChecked: false }),
        aSubscription('hidden', 'orders', { status: 'unknown', headroomMs: WEEK, sizeLimitChecked: false }),
        aSubscription('script', 'orders', { dormant: true, sizeLimitChecked: false }),
      ];
      await harness.save(T0, { topics: [aTopic('orders', { sizeBytes: null })], subscriptions });
      const report = await readWeeklyReport(harness.store, { now: T0, teams: [] }, T0 - WEEK);
      expect(report.readers).toMatchObject([
        { group: ODD_NAME, survivesMs: HOUR, survivesWeekend: 'no' },
        { group: 'hidden', survivesMs: null, survivesWeekend: 'unknown' },
      ]);
      expect(report.notChecked).toEqual([
        'the size limit of orders',
        '1 dormant or retired subscription',
        'about 7d in which main was not watched',
      ]);
    });

    test('keeps the first of the reports, messages and schedules that several agents add at once', async () => {
      const url = await newDatabase();
      const stores = [await openForTest(url), await openForTest(url)] as const;
      const message = testNotification({ id: 'once', channel: 'ops', author: 'test', at: T0 });
      const results = await Promise.all(
        stores.map(async ({ sentReports }, index) => {
          const since = await sentReports.adoptSchedules(['monday'], T0);
          await sentReports.queue(message);
          return [since.get('monday'), await sentReports.keep('week', `{"by":${index}}`, T0)];
        }),
      );
      expect(results[0]).toEqual(results[1]);
      const [{ alerts, sentReports }] = stores;
      await alerts.outbox.record({
        id: 'once',
        state: 'delivered',
        attempts: 1,
        at: T0,
        nextAttemptAt: null,
        error: null,
      });
      await sentReports.queue(message);
      expect(await alerts.outbox.pending([])).toEqual([]);
      expect((await sentReports.adoptSchedules(['monday'], T0 + DAY)).get('monday')).toBe(T0);
    });
  });
}
