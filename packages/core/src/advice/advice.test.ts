import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import {
  DAY,
  DEFAULT_RULE,
  HOUR,
  MINUTE,
  remedyFor,
  safeRetentionCut,
  suggestRetention,
  summarizeSubscription,
  WEEK,
  whatIfRetention,
  whatIfStopped,
} from '../index';
import { SimulatedWatch, START } from '../testing/simulated-watch';

const GB = 1e9;

/** 100 kB a second into each partition, and a group that stopped `stoppedMs` ago. */
async function stage(topic, stoppedMs, cluster = {}) {
  const watch = new SimulatedWatch(cluster, { intervalMs: MINUTE });
  const orders = watch.cluster.addTopic({ name: 'orders', writeRate: 100, segmentMs: 10 * MINUTE, ...topic });
  const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'] });
  watch.skip(2 * WEEK - stoppedMs - 2 * HOUR);
  await watch.run(2 * HOUR);
  if (stoppedMs > 0) billing.set({ readRate: 0 });
  await watch.run(stoppedMs);
  return { watch, orders, billing };
}

describe('remedies', () => {
  test('raise every limit that would bind, and really buy the time', async () => {
    const { watch, orders } = await stage({ retentionMs: 10 * HOUR, retentionBytes: 5 * GB }, 9 * HOUR);
    const remedy = remedyFor(watch.context('billing'), DAY)!;
    expect(remedy.changes.map(({ setting }) => setting)).toEqual(['retention.ms', 'retention.bytes']);
    orders.set({ retentionMs: remedy.changes[0]!.to, retentionBytes: remedy.changes[1]!.to });
    watch.skip(HOUR + DAY - MINUTE);
    expect(watch.cluster.losses).toEqual([]);
    watch.skip(3 * HOUR);
    expect(watch.cluster.losses).not.toEqual([]);
  });

  test('state the disk cost on each broker against its free space', async () => {
    const volumeBytes = (broker) => (broker === 1 ? 20 * GB : 100 * GB);
    const { watch } = await stage({ retentionMs: 10 * HOUR, partitions: 2, replicas: 2 }, 9 * HOUR, {
      brokers: 2,
      volumeBytes,
    });
    const { diskCost } = remedyFor(watch.context('billing'), DAY)!;
    expect(diskCost).toMatchObject([
      { broker: 1, fits: false },
      { broker: 2, fits: true },
    ]);
    expect(diskCost![0]!.extraBytes / (2 * 1e5 * 86_400)).toBeCloseTo(1, 1);
  });

  test.each([
    [
      'kafka-configs',
      "kafka-configs.sh|--bootstrap-server|kafka:9092|--command-config|/etc/it's here.properties|--alter|--entity-type|topics|--entity-name|orders|--add-config|retention.ms=VALUE|",
    ],
    ['rpk', 'rpk|topic|alter-config|-X|brokers=kafka:9092|--set|retention.ms=VALUE|orders|'],
    [
      'strimzi',
      'kubectl|--namespace|kafka|patch|kafkatopic/orders|--type|merge|--patch|{"spec":{"config":{"retention.ms":"VALUE"}}}|',
    ],
  ] as const)('for %s, reach the shell as the right words', async (managedBy, words) => {
    const { watch } = await stage({ retentionMs: 10 * HOUR }, HOUR);
    Object.assign(watch.policy.cluster, {
      managedBy,
      namespace: 'kafka',
      commandConfig: "/etc/it's here.properties",
    });
    await watch.run(MINUTE);
    const { command, undo } = remedyFor(watch.context('billing'), DAY)!;
    const split = (line) => execFileSync('sh', ['-c', `printf '%s|' ${line}`], { encoding: 'utf8' });
    expect(split(command)).toBe(words.replace('VALUE', String(34 * HOUR)));
    expect(split(undo.command)).toBe(words.replace('VALUE', String(10 * HOUR)));
    expect(undo.safeWhen).toContain('less than 5h behind');
  });

  test('do not exist where nothing is ever deleted', async () => {
    const { watch } = await stage({ retentionMs: 'unlimited' }, HOUR);
    expect(remedyFor(watch.context('billing'), DAY)).toBeNull();
  });
});

test('the summary says what is lost, when and why', async () => {
  const { watch } = await stage({ retentionMs: 10 * HOUR }, 9 * HOUR);
  expect(summarizeSubscription(watch.context('billing'))).toMatch(
    /^billing has stopped on orders, and retention\.ms \(10h\) can start deleting its 3,240,\d{3} unread records in (59m 5\ds|1h), at 2026-01-19 0[01]:\d\d:\d\d UTC\.$/,
  );
});

describe('can this group stop from Friday 18:00 to Monday 08:00', () => {
  const from = START + 2 * WEEK + 4 * DAY + 18 * HOUR;
  const to = from + 62 * HOUR;
  const quietWeekends = (at) => ((at - START) % WEEK >= 5 * DAY ? 20 : 100);
  const lastTwoWeeks = Array.from({ length: 14 * 24 }, (_, hour) => ({
    from: START + hour * HOUR,
    to: START + (hour + 1) * HOUR,
    bytes: quietWeekends(START + hour * HOUR) * 1000 * 3600,
  }));
  const ask = (watch, traffic, readSpeed = null) => {
    const { cluster, ...entry } = watch.context('billing');
    return whatIfStopped({ cluster, subscriptions: [{ ...entry, traffic }], from, to, readSpeed });
  };

  test('yes, with the time to spare and the end of the catch-up', async () => {
    const { watch } = await stage({}, 0);
    const answer = ask(watch, [], 3);
    expect(answer.verdict).toBe('safe');
    expect(answer.topics[0]!.marginMs! / HOUR).toBeCloseTo(168 - 62, 1);
    expect((answer.topics[0]!.caughtUpAt! - to) / HOUR).toBeCloseTo(31, 1);
  });

  test('no under 48 hours of retention, and the remedy makes it yes', async () => {
    const { watch, orders } = await stage({ retentionMs: 48 * HOUR }, 0);
    const [topic] = ask(watch, []).topics;
    expect(topic).toMatchObject({ verdict: 'unsafe', limit: 'retention.ms' });
    expect((topic!.lossAt! - from) / HOUR).toBeCloseTo(48, 1);
    orders.set({ retentionMs: topic!.remedy!.changes[0]!.to });
    await watch.run(MINUTE);
    expect(ask(watch, []).verdict).toBe('safe');
  });

  test.each([
    { retentionBytes: 10 * GB, verdict: 'safe' },
    { retentionBytes: 7 * GB, verdict: 'unsafe' },
  ])(
    "last week's quiet weekend decides it under $retentionBytes bytes",
    async ({ retentionBytes, verdict }) => {
      const { watch, billing } = await stage({ writeRate: quietWeekends, retentionBytes }, 0);
      const answer = ask(watch, lastTwoWeeks);
      expect(answer).toMatchObject({ verdict, topics: [{ trafficBasis: 'last-week' }] });
      watch.cluster.advanceTo(from);
      billing.set({ readRate: 0 });
      watch.cluster.advanceTo(to);
      const lostAt = watch.cluster.losses[0]?.at ?? null;
      if (verdict === 'safe') expect(lostAt).toBeNull();
      else expect(Math.abs(lostAt! - answer.topics[0]!.lossAt!)).toBeLessThan(20 * MINUTE);
    },
  );

  test('no when the loss comes during a slow catch-up', async () => {
    const { watch } = await stage({ retentionMs: 3 * DAY }, 0);
    const [topic] = ask(watch, [], 0.5).topics;
    expect(topic!.reason).toContain('while the group catches up');
    expect((topic!.lossAt! - to) / HOUR).toBeCloseTo(20, 0);
  });

  test('no when the commits would expire', async () => {
    const { watch } = await stage({}, 0, { commitRetentionMs: DAY });
    expect(ask(watch, [])).toMatchObject({ verdict: 'unsafe', commitsExpireAt: from + DAY });
  });

  test('the disk is named when the remedy would not fit', async () => {
    const { watch } = await stage({ retentionMs: DAY }, 0, { volumeBytes: 15 * GB });
    expect(ask(watch, []).volumesAtRisk).toMatchObject([{ broker: 1 }]);
  });

  test('unknown while the cluster cannot be read', async () => {
    const { watch } = await stage({}, 0);
    watch.cluster.unreachable = true;
    await watch.run(MINUTE);
    expect(ask(watch, []).verdict).toBe('unknown');
  });
});

describe('a shorter retention', () => {
  const contextOf = (watch) => ({
    ...watch.context('billing'),
    subscriptions: watch.assessment.subscriptions,
    rules: [],
  });

  test.each([
    { retentionMs: 6 * HOUR, verdict: 'loses-data' },
    { retentionMs: 12 * HOUR, verdict: 'at-risk' },
    { retentionMs: 2 * DAY, verdict: 'safe' },
  ])('of $retentionMs ms is $verdict, and saves what it says', async ({ retentionMs, verdict }) => {
    const { watch, orders } = await stage({ replicas: 2 }, 9 * HOUR, { brokers: 2 });
    const answer = whatIfRetention({ ...contextOf(watch), retentionMs, retentionBytes: null });
    expect(answer.groups).toMatchObject([{ group: 'billing', verdict }]);
    const before = watch.topic('orders').diskBytes!;
    orders.set({ retentionMs });
    await watch.run(6 * MINUTE);
    expect(answer.bytesSaved! / (before - watch.topic('orders').diskBytes!)).toBeCloseTo(1, 1);
    const lost = Number(watch.subscription('billing').lost);
    expect(Math.abs(Number(answer.groups[0]!.recordsLost) - lost)).toBeLessThanOrEqual(0.1 * lost);
  });

  test("is judged by the warning line of the group's own rule", async () => {
    const { watch } = await stage({}, 9 * HOUR);
    const verdictUnder = (retentionMs, group, durationMs) => {
      const line = { durationMs, share: null };
      const rules = [{ ...DEFAULT_RULE, match: { group }, warning: line, critical: line }];
      return whatIfRetention({ ...contextOf(watch), rules, retentionMs, retentionBytes: null }).groups[0]!
        .verdict;
    };
    expect(verdictUnder(2 * DAY, 'billing', 2 * DAY)).toBe('at-risk');
    expect(verdictUnder(2 * DAY, 'another', 2 * DAY)).toBe('safe');
    expect(verdictUnder(12 * HOUR, 'billing', HOUR)).toBe('safe');
  });

  test('offered for a filling disk leaves the slowest reader ok', async () => {
    const { watch, orders } = await stage({}, 9 * HOUR);
    orders.set({ retentionMs: safeRetentionCut(contextOf(watch))!.retentionMs });
    await watch.run(10 * MINUTE);
    expect(watch.subscription('billing').status).toBe('ok');
    expect(watch.topic('orders').oldestRecordAgeMs).toBeLessThan(DAY);
  });

  test('is never suggested for a topic without committed readers', async () => {
    const { watch } = await stage({}, 0);
    const question = { ...contextOf(watch), worstLagAgeMs: 2 * HOUR, outageAllowanceMs: DAY };
    expect(suggestRetention(question)!.retentionMs).toBe(26 * HOUR);
    expect(suggestRetention({ ...question, topic: { ...question.topic, readers: 0 } })).toBeNull();
  });
});
