import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE, WEEK, whatIfRetention } from '../index';
import { gists, stage } from '../testing/paged-watch';

const SPARK = { type: 'spark' } as const;
const problemsOf = ({ assessment }) => assessment.problems.map(({ kind, message }) => `${kind}: ${message}`);
const dataMessages = (watch) => watch.messages.filter(({ alerts }) => alerts.some(({ group }) => group));

/** Changes what the sources give from now on, and gives a way back. */
function tamper({ cluster }, change) {
  const read = cluster.readOutside.bind(cluster);
  cluster.readOutside = async () => change(await read());
  return () => {
    cluster.readOutside = read;
  };
}

const withReader = (changes) => (readings) =>
  readings.map((reading) => ({
    ...reading,
    readers: reading.readers.map((reader) => ({ ...reader, ...changes })),
  }));

test.for([
  ['spark', 'certain'],
  ['pushed', 'possible'],
])('a %s reader that stops is warned, paged, and has a %s loss', async ([type, certainty]) => {
  const { watch, billing, now } = stage({}, { type });
  await watch.run(10 * MINUTE);
  expect(now()).toMatchObject({ readerType: type, status: 'ok', commitExpiry: null, staleSince: null });
  billing.halt(0);
  await watch.run(90 * MINUTE);
  expect(gists(watch.messages).slice(0, 4)).toEqual([
    'billing stalled',
    'billing warning',
    'billing critical',
    'billing lost',
  ]);
  expect(watch.pages[0].createdAt).toBeLessThan(watch.cluster.losses[0].at);
  expect(watch.lossesOf('billing')).toMatchObject([{ certainty }]);
  expect(now().cause).toMatchObject({
    kind: 'stalled',
    summary: expect.stringContaining('The reader has made no progress'),
  });
});

test('one that is added while Tideline watches, and never moves, is not dormant', async () => {
  const { watch } = stage();
  await watch.run(5 * MINUTE);
  watch.cluster.addGroup({ id: 'lake', topics: ['orders'], readRate: 0, ...SPARK });
  await watch.run(50 * MINUTE);
  expect(watch.subscription('lake').standing).toBe('alive');
  expect(gists(watch.pages)).toEqual(['lake critical']);
});

describe('while its source fails, a reader', () => {
  async function stageFailure(topic = {}) {
    const staged = stage(topic, SPARK);
    staged.watch.cluster.addGroup({ id: 'other', topics: ['orders'] });
    await staged.watch.run(10 * MINUTE);
    staged.watch.cluster.failingGroups.add('billing');
    return staged;
  }

  test('keeps its position and deadline over a restart, is marked, and raises blind', async () => {
    const { watch, now } = await stageFailure({ retentionMs: WEEK });
    const { committed } = now().partitions[0];
    await watch.run(5 * MINUTE);
    const { earliestLossAt, staleSince } = now();
    watch.restart();
    await watch.run(30 * MINUTE);
    expect(now()).toMatchObject({
      status: 'unknown',
      staleSince,
      cause: null,
      stalledSince: null,
      partitions: [{ committed }],
    });
    expect(Math.abs(now().earliestLossAt - earliestLossAt)).toBeLessThan(MINUTE);
    expect(now().reason).toContain('last known position');
    expect(watch.subscription('other').status).toBe('ok');
    expect(watch.pages.map(({ alerts }) => alerts[0].summary)).toEqual([
      expect.stringContaining('Readers from billing: connection refused'),
    ]);

    watch.cluster.failingGroups.clear();
    await watch.run(2 * MINUTE);
    expect(now()).toMatchObject({ status: 'ok', staleSince: null });
    expect([...watch.openAlerts, ...dataMessages(watch), ...watch.events]).toEqual([]);
  });

  test('is paged for by its last position, and has only a possible loss', async () => {
    const { watch } = await stageFailure();
    await watch.run(90 * MINUTE);
    expect(gists(dataMessages(watch))).toEqual(['billing warning', 'billing critical', 'billing lost']);
    expect(watch.lossesOf('billing')).toMatchObject([{ certainty: 'possible' }]);
  });

  test('makes no cut safe', async () => {
    const { watch } = await stageFailure({ retentionMs: WEEK });
    await watch.run(MINUTE);
    const readers = watch.assessment.subscriptions.map((subscription) => ({ subscription, past: [] }));
    const question = { ...watch.context('billing'), readers, deletes: null, rules: [], retentionBytes: null };
    expect(whatIfRetention({ ...question, retentionMs: 72 * HOUR }).verdict).toBe('unknown');
  });
});

describe('what does not fit is refused with its cause, and the last good position stands', () => {
  test.for([
    [
      { topic: 'orders', partition: 0, offset: 10n ** 9n },
      'is at offset 1000000000 of orders-0, past its end at',
    ],
    [
      { topic: 'orders', partition: 7, offset: 1n },
      'has a position on partition 7 of orders, which has only 1',
    ],
    [{ topic: 'ordrs', partition: 0, offset: 1n }, 'reads topic ordrs, which this cluster does not have'],
  ])('%#', async ([position, cause]) => {
    const { watch, now } = stage({ retentionMs: WEEK }, SPARK);
    await watch.run(5 * MINUTE);
    const { committed } = now().partitions[0];
    const mend = tamper(watch, withReader({ positions: [position] }));
    await watch.run(15 * MINUTE);
    expect(problemsOf(watch)).toEqual([
      expect.stringContaining(`refused: Readers from billing: billing ${cause}`),
    ]);
    expect(now()).toMatchObject({ status: 'unknown', partitions: [{ committed }] });
    expect(watch.openAlerts).toMatchObject([{ kind: 'blind', state: 'firing' }]);
    mend();
    await watch.run(MINUTE);
    expect([now().status, watch.events]).toEqual(['ok', []]);
  });

  test('a name that a consumer group has', async () => {
    const { watch, now } = stage();
    watch.cluster.addGroup({ id: 'lake', topics: ['orders'], readRate: 0, ...SPARK });
    tamper(watch, withReader({ name: 'billing' }));
    await watch.run(5 * MINUTE);
    expect(problemsOf(watch)).toEqual([
      expect.stringContaining('billing is not guarded, as a consumer group has that name'),
    ]);
    expect(now()).toMatchObject({ readerType: 'consumer-group', activity: 'caught-up' });
  });

  test('a consumer group that takes its name later', async () => {
    const { watch, now } = stage({}, { readRate: 0, ...SPARK });
    await watch.run(MINUTE);
    watch.cluster.addGroup({ id: 'late', topics: ['orders'] });
    watch.tamper(({ groups }) => Object.assign(groups[0], { id: 'billing' }));
    await watch.run(5 * MINUTE);
    expect(problemsOf(watch)).toEqual([expect.stringContaining('the consumer group billing is not guarded')]);
    expect(now()).toMatchObject({ readerType: 'spark', partitions: [{ committed: 0n }] });
  });
});

test('one that its source no longer has is guarded until it is retired, and one whose source is removed ends', async () => {
  const { watch, now } = stage({ retentionMs: WEEK }, SPARK);
  watch.cluster.addGroup({ id: 'removed', topics: ['orders'], ...SPARK });
  await watch.run(5 * MINUTE);
  tamper(watch, ([first]) => [{ ...first, readers: [] }]);
  await watch.run(15 * MINUTE);
  expect(watch.assessment.subscriptions).toHaveLength(1);
  expect(now()).toMatchObject({ status: 'unknown', earliestLossAt: expect.any(Number) });
  expect(problemsOf(watch)).toEqual([
    expect.stringContaining('billing on orders is no longer there; retire it'),
  ]);
  expect(watch.pages).toEqual([]);
  watch.policy.retirements = [
    { id: '1', match: { group: 'billing' }, author: 'a', reason: '', createdAt: watch.cluster.now },
  ];
  await watch.run(MINUTE);
  expect([...watch.assessment.subscriptions, ...watch.openAlerts]).toEqual([]);
});

test('a sink whose task failed before its first commit is guarded from the start of the log, also while Connect is down', async () => {
  const { watch } = stage();
  const failure = { summary: 'Task 0 has failed.', nextStep: 'Restart it.' };
  const note = { group: 'connect-sink', failure, owes: (topic) => topic === 'orders' };
  const reading = { source: 'connect', readers: [], notes: [note], error: null };
  tamper(watch, () => [reading]);
  await watch.run(25 * MINUTE);
  expect(watch.subscription('connect-sink')).toMatchObject({
    lag: 15_000n,
    commitsGoneAt: null,
    cause: { kind: 'task-failed' },
  });
  Object.assign(reading, { notes: [], error: 'connection refused' });
  await watch.run(30 * MINUTE);
  expect(gists(dataMessages(watch))).toEqual([
    'connect-sink stalled',
    'connect-sink warning',
    'connect-sink critical',
  ]);

  Object.assign(reading, { notes: [{ ...note, failure: null }], error: null });
  watch.cluster.addGroup({ id: 'connect-sink', topics: ['orders'] });
  await watch.run(2 * MINUTE);
  expect(watch.subscription('connect-sink')).toMatchObject({ status: 'ok', cause: null });
  expect(watch.lossesOf('connect-sink')).toEqual([]);
});

test('the cluster’s signs of Spark and MirrorMaker are given as hints', async () => {
  const { watch } = stage({ retentionMs: HOUR });
  await watch.poll();
  expect(watch.assessment.readerHints).toEqual([]);
  watch.cluster.addTopic({ name: 'mm2-offset-syncs.dr.internal' });
  watch.cluster.addGroup({ id: 'spark-kafka-source-1-driver-0', topics: ['orders'], commits: 'never' });
  await watch.poll();
  expect(watch.assessment.readerHints).toMatchObject([
    { readerType: 'spark', topics: ['orders'] },
    { readerType: 'mirror-maker', topics: [] },
  ]);
});

test('an offset past the end stays refused when the log grows past it, also over a restart', async () => {
  const { watch, now } = stage({ retentionMs: WEEK }, SPARK);
  await watch.run(5 * MINUTE);
  const mend = tamper(watch, withReader({ positions: [{ topic: 'orders', partition: 0, offset: 5000n }] }));
  await watch.run(MINUTE);
  watch.restart();
  await watch.run(20 * MINUTE);
  expect(now()).toMatchObject({ status: 'unknown', partitions: [{ committed: 3000n }] });
  mend();
  await watch.run(MINUTE);
  expect(now().status).toBe('ok');
});

test.for([0, 5 * MINUTE])(
  'a reader that keeps its position on a recreated topic has all of it to read (%i ms later)',
  async (goneMs) => {
    const { watch, now } = stage({}, { type: 'pushed' });
    await watch.run(10 * MINUTE);
    const mend = tamper(watch, withReader({ positions: [{ topic: 'orders', partition: 0, offset: 6000n }] }));
    watch.cluster.deleteTopic('orders');
    await watch.run(goneMs);
    watch.cluster.addTopic({ name: 'orders', writeRate: 10, retentionMs: HOUR, segmentMs: 10 * MINUTE });
    await watch.run(80 * MINUTE);
    expect(now()).toMatchObject({ status: 'lost', staleSince: null, partitions: [{ committed: null }] });
    expect(gists(watch.pages)).toEqual(['billing critical']);
    expect(watch.lossesOf('billing')).toMatchObject([{ ranges: [{ from: 0n }] }]);

    mend();
    tamper(watch, withReader({ positions: [{ topic: 'orders', partition: 0, offset: 47_000n }] }));
    await watch.run(MINUTE);
    expect(now()).toMatchObject({ status: 'ok', partitions: [{ committed: 47_000n }] });
  },
);

test('a reader is kept while a source fails that may be its own under a new name', async () => {
  const { watch, now } = stage({}, SPARK);
  await watch.run(MINUTE);
  tamper(watch, () => [{ source: 'renamed', readers: [], notes: [], error: 'down' }]);
  await watch.run(55 * MINUTE);
  expect(now().status).toBe('critical');
});
