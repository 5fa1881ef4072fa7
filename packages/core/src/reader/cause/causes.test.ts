import { expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND, summarizeSubscription } from '../../index';
import { stageDefaults } from '../../testing/simulated-watch';

async function stageWell(topic = {}, group = {}) {
  const staged = stageDefaults({ partitions: 6, writeRate: 10, ...topic }, { members: 2, ...group });
  await staged.watch.run(20 * MINUTE);
  expect(staged.now().cause).toBeNull();
  return staged;
}

test('a stuck partition is named with its offset, client and host', async () => {
  const { watch, billing, now } = await stageWell();
  billing.stickOn(3);
  await watch.run(6 * MINUTE);
  expect(now().cause).toMatchObject({
    summary:
      'Partition 3 has been stuck at offset 12000 since 2026-01-05 00:20:00 UTC, under billing-2 at 192.0.2.11, while the others are read.',
    partitions: [3],
  });
});

test('before there is a cause, the sentence names the one partition that has the lag, and its owner', async () => {
  const { watch, orders, now } = stageDefaults(
    { partitions: 2, writeRate: 0, retentionMs: 10 * HOUR },
    { stuckOn: [1] },
  );
  orders.write(100, 9 * HOUR);
  watch.skip(MINUTE);
  await watch.run(6 * MINUTE, () => {
    const said = `${summarizeSubscription(watch.context('billing'))} ${now().cause?.summary}`;
    expect(said.match(/artition 1\b.*?under billing-1 at/g)).toHaveLength(1);
  });
  expect(now().cause.kind).toBe('stuck-partition');
});

test('a healthy job that assigns its own partitions has no cause before its first commit is seen', async () => {
  const { watch, now } = stageDefaults({}, { type: 'manual', commitIntervalMs: 4 * MINUTE });
  await watch.run(10 * MINUTE, () => expect(now().cause).toBeNull());
});

test('a consumer that crashes in a loop is named, and consumers that are added are not', async () => {
  const { watch, billing, now } = await stageWell({}, { memberRate: 100 });
  billing.set({ memberRate: 5 });
  for (const members of [3, 4, 5, 6]) {
    await watch.run(10 * MINUTE, () => expect(now().cause?.kind).not.toBe('rebalancing'));
    billing.set({ members });
  }
  await watch.run(20 * MINUTE, () => expect(now().cause?.kind).not.toBe('rebalancing'));
  billing.set({ readRate: 0, members: (at) => Math.floor(at / MINUTE) % 2 });
  await watch.run(8 * MINUTE);
  await watch.run(10 * MINUTE, () =>
    expect(now().cause.summary).toContain('keep joining and leaving without progress'),
  );
});

test('a group that died while Tideline was down is not said to have lacked members all that time', async () => {
  const { watch, billing, now } = await stageWell();
  watch.skip(5 * HOUR);
  billing.halt(0);
  await watch.run(2 * MINUTE);
  expect(now().cause.summary).toBe('The group has had no members since 2026-01-05 05:20:30 UTC.');
});

test('a job that assigns its own partitions is never said to lack members once it has been seen to read', async () => {
  const { watch, billing, now } = await stageWell({}, { type: 'manual' });
  billing.halt(0);
  await watch.run(6 * MINUTE);
  expect(now().cause).toMatchObject({
    kind: 'stalled',
    nextStep: expect.stringContaining('Check that the job runs'),
  });
});

test.for([
  { memberRate: 22, advice: 'Run about 3 consumers; the topic has 6 partitions', enough: 3 },
  { memberRate: 18, advice: 'Run about 6 consumers; the topic has 6 partitions', enough: 6 },
  {
    memberRate: 7,
    advice: 'It would take about 9 consumers, but the topic has only 6 partitions',
    enough: null,
  },
])('consumers that read $memberRate a second each: $advice', async ({ memberRate, advice, enough }) => {
  const { watch, billing, now } = await stageWell();
  billing.set({ memberRate });
  await watch.run(15 * MINUTE);
  expect(now().cause).toMatchObject({ kind: 'too-slow', nextStep: expect.stringContaining(advice) });
  billing.set({ members: enough ?? 6 });
  await watch.run(15 * MINUTE);
  expect(now().activity === 'falling-behind').toBe(enough === null);
});

test('a rate of one is in the singular', async () => {
  const { watch, billing, now } = await stageWell({ partitions: 1 }, { members: 1 });
  billing.set({ memberRate: 1 });
  await watch.run(15 * MINUTE);
  expect(now().cause?.summary).toContain('it reads 1 record a second with 1 consumer while 10 are written');
});

test('a burst is given with its size and its start, also after a restart and once it has eased', async () => {
  const { watch, orders, now } = await stageWell({}, { memberRate: 45 });
  orders.set({ writeRate: 40 });
  await watch.run(10 * MINUTE);
  watch.restart();
  await watch.run(10 * MINUTE);
  expect(now().cause.summary).toBe(
    'Writes rose at about 2026-01-05 00:20:00 UTC, from 60 to 240 records a second (4 times as many); the reader reads 90.',
  );
  orders.set({ writeRate: 10 });
  await watch.run(10 * MINUTE);
  expect(now().cause).toMatchObject({ kind: 'write-burst', nextStep: expect.stringContaining('eased') });
});

test('a reader that is catching up after a stop is not called too slow', async () => {
  const { watch, billing, now } = await stageWell({}, { memberRate: 40 });
  billing.halt(2);
  await watch.run(4 * MINUTE);
  billing.set({ readRate: Infinity });
  await watch.run(20 * MINUTE, () => expect(now().cause).toBeNull());
});

test('reading far slower than the writers is never "keeping up", however new the reader', async () => {
  const { watch, orders, now } = stageDefaults({ writeRate: 0.01 }, { readRate: 0 }, {}, 20 * SECOND);
  watch.skip(5 * HOUR);
  orders.set({ writeRate: 0.9 });
  watch.cluster.addGroup({ id: 'slow', topics: ['orders'], readRate: 0.05 });
  await watch.run(2 * MINUTE, () =>
    expect(watch.subscription('slow').activity).toMatch(/unknown|falling-behind/),
  );
  expect(now().cause.kind).toBe('no-members');
});

test('140 rebalances are a cause and a handful of events that add up', async () => {
  const { watch, billing, now } = await stageWell();
  billing.set({ rebalanceEveryMs: MINUTE, readRate: 0 });
  await watch.run(140 * MINUTE);
  expect(now().cause.summary).toMatch(/^The group keeps rebalancing: at least 1[34]\d times since/);
  billing.set({ rebalanceEveryMs: undefined, readRate: Infinity });
  await watch.run(HOUR);
  const told = watch.events.filter(({ kind }) => kind === 'members-changed').map(({ message }) => message);
  expect(told[0]).toBe(
    'Members changed: billing-1 at 192.0.2.10 left; billing-1 at 192.0.2.10 joined. It has 2 members.',
  );
  expect(told.length).toBeLessThan(16);
  const counted = told.reduce((sum, text) => sum + Number(/(\d+) more time/.exec(text)?.[1] ?? 1), 0);
  expect(Math.abs(counted - 140)).toBeLessThan(4);
});

test('rebalances between two polls are counted by the group’s epoch', async () => {
  const { watch, billing, now } = await stageWell({}, { type: 'consumer' });
  watch.tamper(({ groups, sampledAt }) => Object.assign(groups[0], { epoch: sampledAt / (3 * SECOND) }));
  billing.halt(2);
  await watch.run(6 * MINUTE);
  expect(now().cause.summary).toContain('at least 110 times');
});
