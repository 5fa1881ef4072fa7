import { join } from 'node:path';
import { HOUR, SECOND } from '@tideline/core';
import {
  DEFAULT_INTERVAL_MS,
  PARTITIONS_PER_TOPIC,
  pollAndMaintain,
  startSimulatedAgent,
} from '../agent/agent-process';
import type { TimedPoll } from '../agent/agent-worker';
import { count, type Findings, megabytes, type Run, seconds } from '../harness/benchmark';
import { median } from '../harness/statistics';

const START_AT = Date.UTC(2026, 2, 2);
/** Past the retention, so that segments are being deleted. The timed polls then cross an hour, which is sealed. */
const FIRST_POLL_AT = START_AT + 8 * HOUR - 5 * DEFAULT_INTERVAL_MS;
const WARM_UP_POLLS = 3;
const TIMED_POLLS = 7;

interface Cost {
  partitions: string;
  firstMs: number;
  ms: number;
  cpuMs: number;
  peakRssBytes: number;
}

async function costOf(topics: number, { folder, progress }: Run): Promise<Cost> {
  const partitions = count(topics * PARTITIONS_PER_TOPIC);
  progress(`Polling ${partitions} simulated partitions`);
  const agent = await startSimulatedAgent(join(folder, `${topics}.db`), { topics, startAt: START_AT });
  try {
    const polls: TimedPoll[] = [];
    for (let index = 0; index < WARM_UP_POLLS + TIMED_POLLS; index++) {
      polls.push(await pollAndMaintain(agent, FIRST_POLL_AT + index * DEFAULT_INTERVAL_MS));
    }
    const timed = polls.slice(WARM_UP_POLLS);
    return {
      partitions,
      firstMs: polls[0]?.ms ?? Number.NaN,
      ms: median(timed.map(({ ms }) => ms)),
      cpuMs: median(timed.map(({ cpuMs }) => cpuMs)),
      peakRssBytes: agent.usage().peakRssBytes,
    };
  } finally {
    await agent.kill();
  }
}

export async function benchScale(run: Run): Promise<Findings> {
  const topics = run.small ? 1000 : 10_000;
  const tenth = await costOf(topics / 10, run);
  const whole = await costOf(topics, run);
  const ratio = whole.ms / tenth.ms;
  return {
    rows: [
      {
        work: `A poll of ${whole.partitions} partitions`,
        measured: `${seconds(whole.ms)}, ${ratio.toFixed(1)} times`,
        baseline: `${seconds(tenth.ms)} at ${tenth.partitions}`,
        target: 'under 10 s, at most 12 times',
        met: whole.ms < 10 * SECOND && ratio <= 12,
      },
      {
        work: 'Peak memory in those polls',
        measured: megabytes(whole.peakRssBytes),
        baseline: `${megabytes(tenth.peakRssBytes)} at ${tenth.partitions}`,
        target: 'at most 10 times',
        met: whole.peakRssBytes <= 10 * tenth.peakRssBytes,
      },
    ],
    notes: [tenth, whole].map(
      ({ partitions, firstMs, cpuMs }) =>
        `At ${partitions}: the first poll took ${seconds(firstMs)}, and a warm one ${seconds(cpuMs)} of CPU.`,
    ),
  };
}
