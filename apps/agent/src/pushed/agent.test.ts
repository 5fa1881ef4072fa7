import { join } from 'node:path';
import { type ClusterAssessment, HOUR } from '@tideline/core';
import { temporaryFolder } from '@tideline/testing';
import { it, type TestContext, vi } from 'vitest';
import { runCommand } from '../alerting/testing/run-command';
import { SimulatedWatch } from '../testing/simulated-watch';

async function watching(test: TestContext) {
  const watch = await SimulatedWatch.start(test);
  watch.cluster.addTopic({ name: 'orders', retentionMs: 10 * HOUR }).write(100, 9 * HOUR);
  const database = `file:${join(temporaryFolder(), 'tideline.db')}`;
  const { store } = await watch.startAgent(database);
  type Report = Pick<ClusterAssessment, 'problems' | 'subscriptions'>;
  const report = async (): Promise<Report | undefined> => (await store.current.report())[0];
  await watch.until('a poll', report);
  const position = (...words: string[]) => runCommand('position', ...words, '--database', database);
  return {
    watch,
    store,
    report,
    position,
    push: (offset: string) =>
      position('set', '--reader', 'loader', '--topic', 'orders', '--partition', '0', '--offset', offset),
    until: (what: string, holds: (report: Report) => unknown) =>
      watch.until(what, async () => holds((await report())!)),
  };
}

it('pages for a pushed reader, and ends its alert once it is removed', async (test) => {
  const { watch, push, position, until } = await watching(test);
  test.expect(await push('2')).toBe('Stored 1 position of loader in cluster default.\n');
  await watch.sent(1);
  test.expect(await position('list')).toMatch(/default +loader +orders +0 +2 /);
  await position('remove', '--reader', 'loader');
  await until(
    'no trace',
    ({ subscriptions, problems }) => !subscriptions[0] && !problems.some(({ source }) => source),
  );
  await watch.sent(2);
  test.expect(watch.messages()).toEqual(['firing loader', 'resolved loader']);
});

it('keeps the last position while the pushed ones cannot be read, and says that it is blind', async (test) => {
  const { watch, store, report, push, until } = await watching(test);
  await push('2');
  await until('the reader', ({ subscriptions }) => subscriptions[0]?.status === 'critical');
  const failing = vi.spyOn(store.pushed, 'list').mockRejectedValue(new Error('the server cannot be reached'));
  await until('the fault', ({ problems }) =>
    problems.some(({ message }) => message.includes('cannot be reached')),
  );
  test
    .expect((await report())?.subscriptions)
    .toMatchObject([{ status: 'critical', lag: 98n, staleSince: test.expect.any(Number) }]);
  await watch.until(
    'blind',
    async () => (await store.db.query(`SELECT 1 FROM "Alert" WHERE "kind" = 'blind'`))[0],
  );
  failing.mockRestore();
  await until('a fresh position', ({ subscriptions }) => subscriptions[0]?.staleSince === null);
});

it.for([
  ['fails', () => Promise.reject(new Error('down'))],
  ['hangs', () => new Promise<never>(() => {})],
] as const)(
  'finds no problem in a cluster without pushed readers when their read %s',
  async ([, read], test) => {
    const { watch, store, report } = await watching(test);
    const faulty = vi.spyOn(store.pushed, 'list').mockImplementation(read);
    await watch.morePolls(4);
    test.expect(faulty).toHaveBeenCalled();
    test.expect((await report())?.problems.filter(({ input }) => input === 'readers')).toEqual([]);
  },
);

it('does not believe an offset that the next poll finds past the end', async (test) => {
  const { report, push, until } = await watching(test);
  await push('2');
  await until('the reader', ({ subscriptions }) => subscriptions[0]);
  test.expect(await push('600')).toContain('the next poll will check: 600 on orders-0');
  await until('the refusal', ({ problems }) =>
    problems.some(({ message }) => message.includes('past its end')),
  );
  test.expect((await report())?.subscriptions).toMatchObject([{ status: 'critical', lag: 98n }]);
});
