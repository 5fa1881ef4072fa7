import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { formatDuration, groupBy } from '@tideline/core';
import { count } from '../../harness/benchmark';
import { formatRows } from '../../harness/table';
import { makePlan } from '../make-plan';
import { storyOf } from '../story';
import { Tally } from '../tally';
import { playOnBroker, type RealWorld } from './play-worlds';
import { SHRINK } from './shrink';

/** The oracle excuses what falls between late polls, so a world that is mostly such gaps proves nothing. */
const MOST_LATE_SHARE = 0.5;

/** A real run never repeats exactly, so its evidence is kept. `v8.deserialize` reads the trace. */
function keep({ trace, judgement, output }: RealWorld, folder: string): void {
  const path = join(folder, String(trace.plan.seed));
  writeFileSync(`${path}.txt`, `${storyOf(trace, judgement)}\n`);
  writeFileSync(`${path}.log`, output);
  writeFileSync(`${path}.trace`, serialize(trace));
}

function listed(counts: readonly (readonly [string, number])[]): string {
  return counts.map(([name, times]) => `${name} ${count(times)}`).join(', ') || 'nothing';
}

/**
 * Plays seeds on real Kafka and prints the tally, or the story of a single one. True if each was played and kept
 * every promise: so few worlds cannot be asked to reach every case, or to show a rate of false pages.
 */
export async function reportOnBroker(seeds: readonly number[], atOnce: number): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'tideline-real-worlds-'));
  const startedAt = Date.now();
  const tally = new Tally();
  const dropped: string[] = [];
  const unplayed: number[] = [];
  let played = 0;
  const pace = { longestStepMs: 0, polls: 0, latePolls: 0 };
  const onFailure = (seed: number, error: unknown): void => {
    unplayed.push(seed);
    console.error(`World ${seed} could not be played:`, error);
  };
  console.error(`Playing at ${SHRINK} times the speed. Stories, logs and traces go to ${folder}`);
  await playOnBroker(seeds.map(makePlan), {
    atOnce,
    onWorld(world) {
      const { trace, judgement } = world;
      keep(world, folder);
      if (world.latePolls > MOST_LATE_SHARE * trace.polls.length) {
        const late = `${world.latePolls} of its ${trace.polls.length} polls came late`;
        return onFailure(trace.plan.seed, `${late}. Use fewer --processes, or a quieter machine.`);
      }
      tally.add(trace.plan.seed, judgement);
      dropped.push(...world.dropped);
      pace.longestStepMs = Math.max(pace.longestStepMs, world.longestStepMs);
      pace.polls += trace.polls.length;
      pace.latePolls += world.latePolls;
      if (seeds.length === 1) console.log(storyOf(trace, judgement));
      else console.error(`${++played} of ${seeds.length} real worlds played`);
    },
    onFailure,
  });
  if (seeds.length > 1) {
    for (const breach of tally.breaches) console.log(breach);
    const took = formatDuration(Date.now() - startedAt);
    console.log(
      `\nReal Kafka, seeds ${seeds[0]} to ${seeds.at(-1)}, in ${took}\n${formatRows(tally.rows())}\n`,
    );
    console.log(`Came into play: ${listed(tally.counts.filter(([, times]) => times > 0))}.`);
    if (tally.neverReached.length > 0) console.log(`Never came into play: ${tally.neverReached.join(', ')}.`);
  }
  const kinds = groupBy(dropped, (what) => what);
  console.log(`Dropped from the plans: ${listed(Array.from(kinds, ([what, all]) => [what, all.length]))}.`);
  console.log(`Polls that came late: ${count(pace.latePolls)} of ${count(pace.polls)}.`);
  console.log(`The longest pause of producers and readers: ${formatDuration(pace.longestStepMs)}.`);
  if (unplayed.length > 0) console.log(`Could not be played: ${unplayed.join(', ')}.`);
  return unplayed.length === 0 && tally.breaches.length === 0;
}
