import { type LabKafka, MONITOR_ACLS, startKafka, waitFor } from '@tideline/lab';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { scopedTo, Watchers } from '../testing/watcher';

let kafka: LabKafka;
const watchers = new Watchers();

beforeAll(async () => {
  kafka = await startKafka({
    users: ['monitor', 'narrow', 'metered'],
    properties: { 'auto.create.topics.enable': true },
  });
  const { stage } = kafka;
  await stage.createTopic('orders');
  await stage.produce('orders', { count: 10 });
  await stage.commit('orders', 'orders', 4);
  for (const user of ['monitor', 'narrow', 'metered']) await stage.addAcls(user, MONITOR_ACLS);
});

afterAll(async () => {
  await watchers.close();
  await kafka?.stop();
});

it('rules transactions out until the first, unless their log is forbidden, and does not create it', async () => {
  await kafka.stage.addAcls('narrow', [
    { resource: 'topic', name: '__transaction_state', operation: 'Describe', deny: true },
  ]);
  const all = [
    kafka.settings('monitor'),
    scopedTo('orders', kafka.settings('monitor')),
    kafka.settings('narrow'),
  ].map((settings) => watchers.watch(settings));
  const possible = (): Promise<boolean[]> =>
    Promise.all(all.map(async (watcher) => (await watcher.poll()).snapshot.transactionsPossible));
  for (let poll = 0; poll < 3; poll++) expect(await possible()).toEqual([false, false, true]);
  const { stdout } = await kafka.runTool('kafka-topics', ['--list']);
  expect(stdout.trim().split('\n')).toEqual(['__consumer_offsets', 'orders']);
  await kafka.stage.createTopic('payments');
  await (await kafka.stage.beginTransaction('payments')).abort();
  expect(await possible()).toEqual([true, true, true]);
});

it('calls the group list restricted once Describe on the cluster is taken away', async () => {
  const watcher = watchers.watch(kafka.settings('narrow'));
  expect((await watcher.poll()).snapshot.groupListRestricted).toBe(false);
  await kafka.stage.removeAcls('narrow', [{ resource: 'cluster', operation: 'Describe' }]);
  expect((await watcher.poll()).snapshot.groupListRestricted).toBe(true);
});

it('names a request quota while it lasts, keeps the deadlines, and blames no broker', async () => {
  const alter = (...change: string[]): Promise<unknown> =>
    kafka.runTool('kafka-configs', [
      '--alter',
      '--entity-type',
      'users',
      '--entity-name',
      'metered',
      ...change,
    ]);
  const watcher = watchers.watch(scopedTo('orders', kafka.settings('metered')));
  await alter('--add-config', 'request_percentage=0.001');
  await waitFor('the quota', async () => (await watcher.poll()).snapshot.problems.length);
  const { problems } = watcher.snapshot;
  expect(problems).toEqual([
    { kind: 'throttled', input: 'broker', message: expect.stringContaining('request quota') },
  ]);
  expect((await watcher.poll()).assessment.problems).toEqual(problems);
  expect(watcher.subscription('orders', 'orders')).toMatchObject({
    status: 'ok',
    lag: 6n,
    limit: 'retention.ms',
  });

  const { snapshot } = await watcher.poll(4000);
  expect(snapshot.problems).toContainEqual(problems[0]);
  expect(snapshot.brokers.filter(({ error }) => error !== null)).toEqual([]);

  await alter('--delete-config', 'request_percentage');
  await waitFor('the problem to end', async () => (await watcher.poll()).snapshot.problems.length === 0);
});

it('finds nothing wrong with a cluster that is truly empty', async () => {
  const admin = await watchers.watch(kafka.settings()).poll();
  await kafka.runTool('kafka-topics', [
    '--delete',
    '--topic',
    admin.snapshot.topics.map(({ name }) => name).join('|'),
  ]);
  const { source } = watchers.watch(kafka.settings('monitor'));
  const read = () => source.read({ timeoutMs: 30_000, knownTopics: [], knownGroups: [] });
  await waitFor('the logs to go', async () => {
    const { topics, problems } = await read();
    return topics.length === 0 && problems.length === 0;
  });
  expect(await read()).toMatchObject({
    error: null,
    groups: [],
    problems: [],
    groupListRestricted: false,
    transactionsPossible: false,
  });
});
