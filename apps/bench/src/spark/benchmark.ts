import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR, type ReaderSettings, SECOND, type TopicSnapshot } from '@tideline/core';
import { addManyTopics, SimulatedCluster } from '@tideline/lab/simulated';
import { DEFAULT_INTERVAL_MS, PARTITIONS_PER_TOPIC, startSimulatedAgent } from '../agent/agent-process';
import type { TimedPoll } from '../agent/agent-worker';
import { type Findings, type Run, seconds } from '../harness/benchmark';
import { median } from '../harness/statistics';

const START_AT = Date.UTC(2026, 2, 2);
/** As many as Spark keeps by default. */
const KEPT_BATCHES = 100;
const WARM_UP_POLLS = 3;
const TIMED_POLLS = 9;
/** About as long as those that Spark 4 writes. */
const SETTINGS_LINE = JSON.stringify({ batchWatermarkMs: 0, conf: { filler: 'x'.repeat(1200) } });

/** Links to the first commit are much quicker to make than 100,000 files, and as slow to list. */
function writeCommit(query: string, batch: number): void {
  for (const name of [`${batch}`, `.${batch}.crc`])
    linkSync(join(query, 'commits/0'), join(query, 'commits', name));
}

/** A batch that has read the topic to its end. */
function writeBatch(query: string, batch: number, { name, partitions }: TopicSnapshot): void {
  const ends = Object.fromEntries(partitions.map(({ partition, end }) => [partition, Number(end)]));
  writeFileSync(
    join(query, 'offsets', `${batch}`),
    `v1\n${SETTINGS_LINE}\n${JSON.stringify({ [name]: ends })}`,
  );
  writeCommit(query, batch);
}

export async function benchSpark({ small, folder, progress }: Run): Promise<Findings> {
  const topics = small ? 50 : 500;
  const root = join(folder, 'checkpoints');
  // The same cluster as each agent's, to tell the queries where its logs end.
  const twin = new SimulatedCluster({ startAt: START_AT, keepTruth: false, resolutionMs: HOUR });
  addManyTopics(twin, { topics, partitions: PARTITIONS_PER_TOPIC, groups: 0 });
  progress(`Writing ${topics} checkpoints`);
  for (const { name } of (await twin.read()).topics) {
    for (const log of ['commits', 'offsets']) mkdirSync(join(root, name, log), { recursive: true });
    writeFileSync(join(root, name, 'commits/0'), 'v1\n{"nextBatchWatermarkMs":0}');
    for (let batch = 1; batch < KEPT_BATCHES; batch++) writeCommit(join(root, name), batch);
  }

  const readers: ReaderSettings[] = [
    {
      type: 'spark',
      name: 'lake',
      checkpoint: join(root, '*'),
      topics: { include: [], exclude: [] },
      s3: {},
    },
  ];
  const plain = await startSimulatedAgent(join(folder, 'plain.db'), { topics, startAt: START_AT });
  const guarding = await startSimulatedAgent(join(folder, 'spark.db'), {
    topics,
    startAt: START_AT,
    readers,
  });
  const rounds: { without: TimedPoll; poll: TimedPoll; isCurrent: boolean }[] = [];
  try {
    for (let round = 0; round < WARM_UP_POLLS + TIMED_POLLS; round++) {
      const at = START_AT + 2 * HOUR + round * DEFAULT_INTERVAL_MS;
      twin.advanceTo(at);
      const logs = (await twin.read()).topics;
      for (const topic of logs) writeBatch(join(root, topic.name), KEPT_BATCHES + round, topic);
      for (const agent of [plain, guarding]) await agent.call('advanceTo', at);
      const without = await plain.call('poll');
      const [poll, caughtUp] = await guarding.call('pollForCaughtUp', 'spark');
      rounds.push({ without, poll, isCurrent: caughtUp === topics });
    }
  } finally {
    await Promise.all([plain.kill(), guarding.kill()]);
  }

  const timed = rounds.slice(WARM_UP_POLLS);
  const addedMs = median(timed.map(({ poll, without }) => poll.ms - without.ms));
  const waits = timed.map(({ poll }) => poll.outsideMs);
  const current = timed.filter(({ isCurrent }) => isCurrent).length;
  return {
    rows: [
      {
        work: `What ${topics} Spark checkpoints add to a poll`,
        measured: seconds(addedMs),
        baseline: `${seconds(median(timed.map(({ without }) => without.ms)))} without them`,
        target: 'under 1 s',
        met: addedMs < SECOND,
      },
      {
        work: 'Reading them',
        measured: `${seconds(median(waits))}, at most ${seconds(Math.max(...waits))}; in time for ${current} of ${TIMED_POLLS} polls`,
        baseline: '',
        target: 'in time for every poll',
        met: current === TIMED_POLLS,
      },
    ],
    notes: [],
  };
}
