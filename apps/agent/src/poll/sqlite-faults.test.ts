import { join } from 'node:path';
import { openStore, type Store } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { describe, expect, type TestContext, test } from 'vitest';
import { SimulatedWatch, type WatchingAgent } from '../testing/simulated-watch';
import { storedAlerts, storedPolls, waitUntilSettled } from '../testing/stored-polls';

interface Stage {
  url: string;
  watch: SimulatedWatch;
  agent: WatchingAgent;
  /** A second connection, as another process would have. */
  other: Store;
}

/** Starts a fault, and gives what ends it. */
type Fault = (stage: Stage) => Promise<() => Promise<unknown>>;

async function withOneAlert(context: TestContext): Promise<Stage> {
  const directory = temporaryFolder(context);
  const url = `file:${join(directory, 'test.db')}`;
  const other = await openStore(url);
  context.onTestFinished(() => other.close());
  const watch = await SimulatedWatch.start(context);
  watch.addBacklog('before');
  const agent = await watch.startAgent(url);
  await watch.sent(1);
  await waitUntilSettled(other);
  return { url, watch, agent, other };
}

const lock: Fault = ({ other }) =>
  new Promise((locked) => {
    const ended = other.db.transaction(
      () =>
        new Promise<void>((unlock) => {
          locked(() => {
            unlock();
            return ended;
          });
        }),
    );
  });

const fill: Fault = async ({ agent, watch }) => {
  await agent.store.db.query('PRAGMA max_page_count = 1');
  // More than the pages that are in use have room for.
  for (let index = 0; index < 200; index++) watch.cluster.addTopic({ name: `filler-${index}` });
  await watch.until('a full disk', () => agent.logged.some((line) => line.endsWith('the disk is full.')));
  return () => agent.store.db.query('PRAGMA max_page_count = 1000000');
};

describe.concurrent('a running agent', () => {
  test.for([
    ['locked', lock],
    ['full', fill],
  ] as const)(
    'alerts while SQLite is %s, loses nothing committed and resolves nothing',
    async ([, fault], context) => {
      const stage = await withOneAlert(context);
      const { watch, agent, other } = stage;
      const committed = await storedPolls(other);
      const end = await fault(stage);
      watch.addBacklog('during');
      await watch.sent(2);
      expect(agent.logged.at(-1)).not.toBe('polls are being saved again');
      await end();

      await waitUntilSettled(other);
      expect(agent.logged).toContain('polls are being saved again');
      expect(watch.messages()).toEqual(['firing before', 'firing during']);
      expect(await storedAlerts(other)).toEqual([
        'before retention-risk firing',
        'during retention-risk firing',
      ]);
      expect((await storedPolls(other)).slice(-committed.length)).toEqual(committed);
    },
  );

  test('resolves and repeats nothing when it starts on damaged history and memory', async (context) => {
    const { url, watch, agent, other } = await withOneAlert(context);
    await agent.stop();
    expect(
      await other.db.execute(`UPDATE "Head" SET "totals" = x'010203', "partitions" = x'010203'`),
    ).toBeGreaterThan(0);
    expect(await other.db.execute('UPDATE "Memory" SET "data" = substr("data", 1, 40)')).toBeGreaterThan(0);
    await watch.startAgent(url);

    await waitUntilSettled(other);
    expect(watch.messages()).toEqual(['firing before']);
    expect(await storedAlerts(other)).toEqual(['before retention-risk firing']);
  });
});
