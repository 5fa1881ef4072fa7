import { DAY, MINUTE, SECOND } from '@tideline/core';
import { beforeAll, describe, expect, it } from 'vitest';
import { judgeWorld } from '../oracle';
import { mentionsOf } from '../oracle/messages';
import type { ReaderPlan, TopicPlan, WorldPlan } from '../plan';
import { storyOf } from '../story';
import { playOnBroker, type RealWorld } from './play-worlds';

const TOPIC: TopicPlan = {
  name: 'orders',
  partitions: 2,
  writeRate: 2,
  retentionMs: 20 * MINUTE,
  retentionRecords: 'unlimited',
  segmentMs: 2 * MINUTE,
  segmentRecords: 2 ** 20,
  tiered: false,
  transactional: false,
};

const READER: ReaderPlan = {
  group: 'steady',
  topics: ['orders'],
  habit: 'steady',
  from: 'earliest',
  reset: 'earliest',
  readRate: 200,
  commitIntervalMs: 5 * SECOND,
  takes: null,
};

/** One reader keeps up and another meets the actions. It takes 160 seconds. */
function world(seed: number, topic: Partial<TopicPlan>, actions: WorldPlan['actions']): WorldPlan {
  return {
    seed,
    lengthMs: 40 * MINUTE,
    brokers: 1,
    retentionCheckIntervalMs: MINUTE,
    commitRetentionMs: 7 * DAY,
    segments: 'withheld',
    showsBrokers: true,
    clockBehindMs: 0,
    channels: 'both',
    topics: [{ ...TOPIC, ...topic }],
    readers: [READER, { ...READER, group: 'unlucky' }],
    actions: [
      { at: 0, kind: 'join', group: 'steady' },
      { at: 0, kind: 'join', group: 'unlucky' },
      { at: 0, kind: 'start-agent' },
      ...actions,
    ],
  };
}

const BY_SIZE = {
  retentionMs: 'unlimited',
  retentionRecords: 2400,
  segmentMs: DAY,
  segmentRecords: 240,
} as const;

const CASES = [
  {
    name: 'a reader crashes, and so does Tideline',
    cause: 'retention.ms',
    plan: world(1, {}, [
      { at: 5 * MINUTE, kind: 'crash', group: 'unlucky' },
      { at: 10 * MINUTE, kind: 'kill-agent' },
      { at: 10 * MINUTE + SECOND, kind: 'start-agent' },
    ]),
  },
  {
    name: 'a reader hangs under a size limit while the database is down',
    cause: 'retention.bytes',
    plan: world(2, BY_SIZE, [
      { at: 5 * MINUTE, kind: 'hang', group: 'unlucky' },
      { at: 15 * MINUTE, kind: 'database', works: false },
      { at: 30 * MINUTE, kind: 'database', works: true },
    ]),
  },
  {
    name: 'a reader of transactions sticks on a partition, and its coordinator fails',
    cause: 'retention.ms',
    plan: world(3, { transactional: true }, [
      { at: 2 * MINUTE, kind: 'abort', topic: 'orders', records: 10 },
      { at: 5 * MINUTE, kind: 'stick', group: 'unlucky', partition: 1 },
      { at: 8 * MINUTE, kind: 'coordinator', group: 'unlucky', works: false },
      { at: 10 * MINUTE, kind: 'coordinator', group: 'unlucky', works: true },
    ]),
  },
];

const played = new Map<number, RealWorld>();

beforeAll(async () => {
  const failures: unknown[] = [];
  await playOnBroker(
    CASES.map(({ plan }) => plan),
    {
      atOnce: CASES.length,
      onWorld: (one) => void played.set(one.trace.plan.seed, one),
      onFailure: (_, error) => void failures.push(error),
    },
  );
  if (failures.length > 0) throw failures[0];
}, 8 * MINUTE);

describe.each(CASES)('on a real broker, $name', ({ plan: { seed }, cause }) => {
  const outcome = (): RealWorld => played.get(seed) as RealWorld;

  it('keeps every promise', () => {
    const { trace, judgement } = outcome();
    expect(judgement.breaches, storyOf(trace, judgement)).toEqual([]);
    expect(judgement.counts['Warned first']).toBeGreaterThan(0);
  });

  it('loses records of that reader alone, by that limit', () => {
    const losses = outcome().trace.losses.map((loss) => `${loss.group} ${loss.cause}`);
    expect(new Set(losses)).toEqual(new Set([`w${seed}_unlucky ${cause}`]));
  });

  it('would be found out if nothing had been sent or recorded', () => {
    const { trace } = outcome();
    expect(mentionsOf(trace)).not.toEqual([]);
    const { breaches } = judgeWorld({ ...trace, received: [], lossRecords: [] });
    expect(breaches.map(({ promise }) => promise)).toContain('Warned first');
  });
});
