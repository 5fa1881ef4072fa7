import { HOUR } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import type { SqlRow } from '../database/bulk';
import { LeaseLostError, WentBackError } from '../database/errors';
import { Harness, type NewDatabase, openForTest, T0 } from '../testing/harness';

export function describeLeases(newDatabase: NewDatabase): void {
  describe('leases', () => {
    test('go to one of several agents that start together on a new database', async () => {
      const url = await newDatabase();
      const stores = await Promise.all([url, url, url].map(openForTest));
      const leases = await Promise.all(stores.map((store) => store.leases.acquire('main', HOUR)));
      expect(leases.filter(Boolean)).toHaveLength(1);
      expect(await Promise.all(stores.map((store) => store.leases.acquire('main', HOUR)))).toEqual(leases);
      expect(await stores[0]?.leases.list()).toMatchObject([{ cluster: 'main', expired: false }]);
    });

    test('pass to a standby when they expire, and the old holder can write nothing', async () => {
      const old = await Harness.open(await newDatabase(), 'main', 100);
      await old.save(T0);
      const standby = await openForTest(old.url);
      await expect
        .poll(() => standby.leases.acquire('main', HOUR), { timeout: 30_000 })
        .toMatchObject({ epoch: 2 });

      await expect(old.save(T0 + 1)).rejects.toThrow(LeaseLostError);
      await expect(old.maintain(T0 + HOUR)).rejects.toThrow(LeaseLostError);
      await expect(old.store.saveMemory(old.lease, [{ key: 'a', data: '1' }])).rejects.toThrow(
        LeaseLostError,
      );
      await old.store.leases.release(old.lease);
      expect(await old.store.leases.acquire('main', HOUR)).toBeNull();
      expect(await old.count('Poll')).toBe(1);
    });

    test('stay with the holder when a failover between two tries of a standby loses their renewals', async () => {
      const holder = await Harness.open(await newDatabase());
      const standby = await openForTest(holder.url);
      expect(await standby.leases.acquire('main', HOUR)).toBeNull();
      await standby.db.execute('UPDATE "Cluster" SET "leaseRenewedAt" = "leaseRenewedAt" - ?', [5 * HOUR]);
      expect(await standby.leases.list()).toMatchObject([{ expired: true }]);
      expect(await standby.leases.acquire('main', HOUR)).toBeNull();
      expect(await holder.store.leases.acquire('main', HOUR)).toEqual(holder.lease);
    });

    describe('in a database that has lost a takeover', () => {
      const COLUMNS = ['leaseEpoch', 'leaseHolder', 'leaseRenewedAt', 'leaseTtlMs'];

      async function loseTakeover(): Promise<{
        former: Harness;
        latest: Harness;
        goBack(): Promise<number>;
      }> {
        const former = await Harness.open(await newDatabase(), 'main', 1);
        const { db } = former.store;
        const [row] = await db.query<SqlRow>('SELECT * FROM "Cluster"');
        await db.execute('UPDATE "Cluster" SET "leaseTtlMs" = -1');
        const latest = await Harness.open(former.url);
        const assignments = COLUMNS.map((name) => `"${name}" = ?`).join();
        const values = COLUMNS.map((name) => row?.[name] ?? null);
        return { former, latest, goBack: () => db.execute(`UPDATE "Cluster" SET ${assignments}`, values) };
      }

      test('stay with the agent that took over, whether it renews or writes first', async () => {
        const { former, latest, goBack } = await loseTakeover();
        await goBack();
        expect(await latest.store.leases.acquire('main', HOUR)).toEqual(latest.lease);
        await goBack();
        await latest.save(T0);
        await expect(former.save(T0 + 1)).rejects.toThrow(LeaseLostError);
      });

      test('are not taken back by a former holder that knows of it', async () => {
        const { former, goBack } = await loseTakeover();
        expect(await former.store.leases.acquire('main', HOUR)).toBeNull();
        await goBack();
        expect(await former.store.leases.acquire('main', HOUR)).toBeNull();
        await expect.poll(() => former.store.leases.acquire('main', 50)).toMatchObject({ epoch: 3 });
      });

      test('are regained from a former holder that slept through it, whose polls do not count', async () => {
        const { former, latest, goBack } = await loseTakeover();
        await latest.save(T0);
        await goBack();
        await former.save(T0 + 1);
        await expect(latest.save(T0 + 2, {}, { follows: 1 })).rejects.toThrow(WentBackError);
        await expect(former.save(T0 + 3)).rejects.toThrow(LeaseLostError);
      });

      test('are not regained from an agent that has taken over since', async () => {
        const { former, latest, goBack } = await loseTakeover();
        await goBack();
        const newcomer = await Harness.open(former.url);
        await expect(latest.save(T0)).rejects.toThrow(LeaseLostError);
        expect(await latest.store.leases.acquire('main', HOUR)).toBeNull();
        await newcomer.save(T0);
        expect(await newcomer.count('Poll')).toBe(1);
      });
    });

    test('do not stick when the clock has stepped back since their renewal', async () => {
      const old = await Harness.open(await newDatabase());
      await old.store.db.execute('UPDATE "Cluster" SET "leaseRenewedAt" = "leaseRenewedAt" + ?', [5 * HOUR]);
      expect((await Harness.open(old.url)).lease.epoch).toBe(2);
    });
  });
}
