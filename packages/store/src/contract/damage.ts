import { HOUR } from '@tideline/core';
import { sampleAlert, sampleNotification } from '@tideline/core/alert-samples';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { saveAlertBatch } from '../alerts';
import { pack } from '../codec/pack';
import { aLoss, aSubscription } from '../testing/assessments';
import { BILLING, Harness, type NewDatabase, openForTest, T0 } from '../testing/harness';

const PAGE = { limit: 10 };

export function describeDamage(newDatabase: NewDatabase): void {
  async function open(): Promise<{ harness: Harness; warnings: string[] }> {
    const warnings: string[] = [];
    const warn = vi.spyOn(console, 'warn').mockImplementation((line) => warnings.push(line));
    onTestFinished(() => warn.mockRestore());
    return { harness: await Harness.open(await newDatabase()), warnings };
  }

  describe('a damaged row', () => {
    test('of a subscription leaves the others, and no all-clear, until the next poll mends it', async () => {
      const { harness } = await open();
      const { db, current } = harness.store;
      const subscriptions = [aSubscription('billing', 'orders'), aSubscription('search', 'orders')];
      await harness.save(T0, { subscriptions });
      const { id } = await db.prisma.series.findFirstOrThrow({ where: { groupName: 'billing' } });
      await db.execute('UPDATE "CurrentSubscription" SET "summary" = ? WHERE "seriesId" = ?', [
        pack({ ...subscriptions[0], lag: 'many' }),
        id,
      ]);

      const message = `Row ${id} of table CurrentSubscription cannot be read: lag is wrong`;
      await expect(current.subscription(BILLING)).rejects.toThrow(message);
      expect((await current.subscriptions(PAGE)).items).toMatchObject([{ group: 'search' }]);
      expect(await current.report()).toMatchObject([
        {
          subscriptions: [{ group: 'search' }],
          problems: [{ kind: 'unreachable', message: expect.stringContaining(message) }],
        },
      ]);
      await harness.save(T0 + HOUR, { subscriptions });
      expect(await current.subscription(BILLING)).toMatchObject({ subscription: { group: 'billing' } });
    });

    test('of a loss is logged once, and paging goes on past it', async () => {
      const { harness, warnings } = await open();
      const { db, losses, loadOpenLosses } = harness.store;
      await harness.save(T0, { losses: [aLoss('older', T0 - HOUR), aLoss('torn', T0)] });
      await db.execute(`UPDATE "Loss" SET "data" = ? WHERE "id" = 'torn'`, [Buffer.from('not a blob')]);

      const message = 'Row torn of table Loss cannot be read: its checksum is wrong.';
      await expect(losses.incident('torn')).rejects.toThrow(message);
      const first = await losses.incidents({ limit: 1 });
      const second = await losses.incidents({ limit: 1, cursor: first.nextCursor ?? undefined });
      expect([first.items, second.items]).toMatchObject([[], [{ id: 'older' }]]);
      expect(await loadOpenLosses(harness.lease)).toMatchObject([{ id: 'older' }]);
      expect(warnings).toEqual([`${message} It is left out.`]);
    });

    test('of an alert, a message or a decision stops no other', async () => {
      const { db, alerts } = (await open()).harness.store;
      const ids = ['torn', 'whole'];
      const outbox = ids.map((id) => ({
        notification: { ...sampleNotification(), id },
        attempts: 0,
        nextAttemptAt: T0,
      }));
      const batch = {
        alerts: ids.map((id) => sampleAlert({ id })),
        outbox,
        droppedAlertIds: [],
        timeline: [],
      };
      await db.transaction((tx) => saveAlertBatch(tx, batch));
      const decision = { match: { group: '*' }, author: 'admin', reason: 'Work.', createdAt: T0 };
      await alerts.retire(decision);
      await alerts.addSilence({
        ...decision,
        kind: null,
        plannedWork: false,
        startsAt: T0,
        endsAt: T0 + HOUR,
      });
      await db.execute(`UPDATE "Alert" SET "data" = '[2,{"id":' WHERE "id" = 'torn'`);
      await db.execute(`UPDATE "Notification" SET "data" = '[2,{}]' WHERE "id" = 'torn'`);
      await db.execute(`UPDATE "Silence" SET "match" = 'null'`);
      await db.execute(`UPDATE "Retirement" SET "match" = '{"group":1}'`);

      await expect(alerts.get('torn')).rejects.toThrow(
        'Row torn of table Alert cannot be read: it is not JSON.',
      );
      expect(await alerts.loadOpen('prod')).toMatchObject([{ id: 'whole' }]);
      expect((await alerts.list(PAGE)).items).toMatchObject([{ id: 'whole' }]);
      expect((await alerts.loadDecisions(T0)).silences).toEqual([]);
      expect(await alerts.retirements()).toEqual([]);
      expect(await alerts.outbox.notifications(ids)).toMatchObject([{ id: 'whole' }]);
      expect(await alerts.delivery('torn')).toMatchObject({
        state: 'failed',
        error: expect.stringContaining('Row torn of table Notification'),
      });
    });

    test("of a lease's holder lets the lease run out", async () => {
      const { harness } = await open();
      await harness.store.db.execute(`UPDATE "Cluster" SET "leaseHolder" = '{'`);
      const { db, leases } = await openForTest(harness.url);
      expect(await leases.list()).toMatchObject([{ holder: 'unknown' }]);
      expect(await leases.acquire('main', HOUR)).toBeNull();
      await db.execute('UPDATE "Cluster" SET "leaseTtlMs" = 1');
      await expect.poll(() => leases.acquire('main', HOUR), { timeout: 30_000 }).not.toBeNull();
    });
  });
}
