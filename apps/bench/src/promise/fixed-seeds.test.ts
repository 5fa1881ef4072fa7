import { MINUTE } from '@tideline/core';
import { beforeAll, expect, test } from 'vitest';
import type { Judgement } from './oracle/judgement';
import { playWorlds } from './simulated/play-worlds';
import { Tally } from './tally';

const FIRST_SEEDS = Array.from({ length: 60 }, (_, index) => index + 1);
/** They bring the rarer excuses into play. */
const RARE_SEEDS = [668, 1511, 68, 135, 210, 211, 364, 744, 2965, 3995, 8913];

/** Each has broken a promise, or paged for a healthy reader. */
const NAMED_SEEDS = {
  'a group without commits has no certain loss': 74,
  'a slow reader that is overtaken several times while the agent is down has all of it on record': 75,
  'a reader that ends behind aborted records has its earlier loss on record': 253,
  'a share group that is pushed over aborted records has no certain loss': 371,
  'a share group that the broker pushes up is not taken for alive': 384,
  'a broken silence does not page for aborted records': 716,
  'a purge on one partition speaks for the others': 933,
  'an idle reader does not turn dormant when a partition is added': 1304,
  'aborted records that are found late, after a broker was down, page nobody': 1317,
  'a refused message about a dormant reader is sent again': 1704,
  'a safe replay on a tiered topic pages nobody': 1770,
  'a possible loss with nothing more to go does not page by breaking a silence': 2104,
  'a reader that purges a topic with a size limit is not paged': 2287,
  'a reader that has just woken and not committed yet has no certain loss': 3086,
  'a reset between the two readings of a commit leaves the reader caught up, with its loss on record': 3360,
  'missed polls are not taken for a purge, which would make the deadline late': 3660,
  'one lost offset with more unread behind it is told, and is no recovery': 3964,
  'a dormant reader whose uncommitted records went is not called recovered': 4843,
  'a purging reader is not paged for a partition that was added during an outage': 5167,
  'a slow replay on a tiered topic whose segments were made longer is paged first': 5222,
  'a reader that hangs in segments from before a raise of segment.ms is paged first': 5931,
  'a share group at the log start is not taken for one that purges': 6110,
  'records that a reader had read before it went back are no bar to its recovery': 6259,
  'no size limit is learnt from purges while the coordinator is down': 8010,
  'a purging reader that a limit overtakes during an outage has a loss': 9066,
  'records that were aborted while the agent was down page nobody': 9768,
};

/** A Spark query hangs a few dozen records short of an end that no longer moves. */
const OUTSIDE_SEED = 201;

const judgements = new Map<number, Judgement>();

beforeAll(async () => {
  const seeds = new Set([...FIRST_SEEDS, ...RARE_SEEDS, ...Object.values(NAMED_SEEDS)]);
  await playWorlds([...seeds], {
    processes: 1,
    onWorld: ({ seed, judgement }) => void judgements.set(seed, judgement),
  });
}, 10 * MINUTE);

test('the fixed worlds keep every promise, and bring every event and excuse into play', () => {
  const tally = new Tally();
  for (const [seed, judgement] of judgements) tally.add(seed, judgement);
  expect(tally.breaches).toEqual([]);
  expect(tally.neverReached).toEqual([]);
});

test.each(Object.entries(NAMED_SEEDS))('%s (seed %i)', (_, seed) => {
  expect(judgements.get(seed)).toMatchObject({ breaches: [], needlessPages: [] });
});

test(
  'readers that keep their positions outside Kafka are under the same promise',
  async () => {
    const tally = new Tally();
    await playWorlds([...FIRST_SEEDS.slice(0, 20), OUTSIDE_SEED], {
      processes: 1,
      outside: true,
      onWorld: ({ seed, judgement }) => void tally.add(seed, judgement),
    });
    expect(tally.breaches).toEqual([]);
    expect(new Map(tally.counts).get('Warned first')).toBeGreaterThan(0);
  },
  10 * MINUTE,
);
