import { join } from 'node:path';
import { MINUTE, SECOND } from '@tideline/core';
import { temporaryFolder } from '@tideline/testing';
import { afterEach, expect, test, vi } from 'vitest';
import { SimulatedWatch } from '../testing/simulated-watch';
import { storedAlerts, waitUntilSettled } from '../testing/stored-polls';

afterEach(() => void vi.restoreAllMocks());

test.for([
  ['back', -40 * MINUTE],
  ['forward', 40 * MINUTE],
] as const)(
  'when the clock steps %s, a retry and a new alert go out once, and the holder goes on',
  async ([, stepMs], context) => {
    const directory = temporaryFolder(context);
    const watch = await SimulatedWatch.start(context);
    watch.receiver.respond = () => ({ status: 503 });
    watch.addBacklog('before');
    const { store, logged } = await watch.startAgent(`file:${join(directory, 'test.db')}`, SECOND / 4);
    await watch.until(
      'a failed attempt',
      async () => (await store.alerts.deliveries({ limit: 1 })).items[0]?.error,
    );

    const trueNow = Date.now;
    vi.spyOn(Date, 'now').mockImplementation(() => trueNow() + stepMs);
    // SQLite reads the clock by itself, so its step is shown by moving what it has stamped.
    await store.db.execute('UPDATE "Cluster" SET "leaseRenewedAt" = "leaseRenewedAt" - ?', [stepMs]);
    watch.receiver.respond = () => ({ status: 200 });
    await watch.sent(1);
    watch.addBacklog('after');
    await watch.sent(2);

    await waitUntilSettled(store);
    expect(watch.messages()).toEqual(['firing before', 'firing after']);
    expect(await storedAlerts(store)).toEqual([
      'after retention-risk firing',
      'before retention-risk firing',
    ]);
    expect(logged.filter((line) => line.includes('this cluster'))).toEqual(['watching this cluster']);
    expect(await store.leases.list()).toMatchObject([{ holder: expect.any(String) }]);
  },
);
