import { join } from 'node:path';
import { HOUR } from '@tideline/core';
import {
  DEFAULT_INTERVAL_MS,
  PARTITIONS_PER_TOPIC,
  pollAndMaintain,
  startSimulatedAgent,
} from '../agent/agent-process';
import { count, type Findings, MEGABYTE, megabytes, percent, type Run } from '../harness/benchmark';
import { median } from '../harness/statistics';

export const MEMORY_TARGET_BYTES = 320 * MEGABYTE;

const START_AT = Date.UTC(2026, 2, 2);
const FIRST_POLL_AT = START_AT + 8 * HOUR;
const LARGEST_GROWTH = 0.05;

/** Polls on a simulated clock, with no pause in which the engine could tidy up. The simulator's memory counts too. */
export async function benchMemory({ small, folder, progress }: Run): Promise<Findings> {
  const [topics, polls] = small ? [100, 200] : [1000, 2000];
  const agent = await startSimulatedAgent(join(folder, 'tideline.db'), { topics, startAt: START_AT });
  try {
    const unpolledBytes = agent.usage().rssBytes;
    const readings: number[] = [];
    while (readings.length < polls) {
      await pollAndMaintain(agent, FIRST_POLL_AT + readings.length * DEFAULT_INTERVAL_MS);
      const { rssBytes, peakRssBytes } = agent.usage();
      if (readings.push(rssBytes) % 50 > 0) continue;
      const recent = megabytes(median(readings.slice(-50)));
      progress(
        `Poll ${count(readings.length)} of ${count(polls)}: ${recent}, peak ${megabytes(peakRssBytes)}`,
      );
    }
    const { peakRssBytes } = agent.usage();
    const quarter = (index: number): number =>
      median(readings.slice((index * polls) / 4, ((index + 1) * polls) / 4));
    // The first quarter fills the forecast's lists, which are bounded.
    const growth = quarter(3) / quarter(1) - 1;
    return {
      rows: [
        {
          work: `Peak memory, ${count(topics * PARTITIONS_PER_TOPIC)} simulated partitions`,
          measured: megabytes(peakRssBytes),
          baseline: `${megabytes(unpolledBytes)} before a poll`,
          target: `under ${megabytes(MEMORY_TARGET_BYTES)}`,
          met: peakRssBytes < MEMORY_TARGET_BYTES,
        },
        {
          work: `Its growth over ${count(polls)} polls`,
          measured: `${megabytes(quarter(3))} last quarter, ${percent(growth)}`,
          baseline: `${megabytes(quarter(1))} second quarter`,
          target: 'flat: under 5%',
          met: growth < LARGEST_GROWTH,
        },
      ],
      notes: [`Median memory in each quarter: ${[0, 1, 2, 3].map(quarter).map(megabytes).join(', ')}.`],
    };
  } finally {
    await agent.kill();
  }
}
