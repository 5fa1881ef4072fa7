import { startKafka } from '@tideline/lab';
import { PARTITIONS_PER_TOPIC } from '../agent/agent-process';
import type { TimedPoll } from '../agent/agent-worker';
import { count, type Findings, megabytes, percent, type Row, type Run, seconds } from '../harness/benchmark';
import { median } from '../harness/statistics';
import { MEMORY_TARGET_BYTES } from '../memory/benchmark';
import { builtAgentPeakBytes, idleShares } from './built-agent';
import { measurePolls, type PollFigures } from './measure';
import { Workload } from './workload';

const MOST_REQUESTS = 20;
const BUILT_AGENT_POLLS = 20;

/** Kafka's default check interval, and small indexes so that 10,000 logs fit on a small disk. */
const BROKER_PROPERTIES = { 'log.index.size.max.bytes': 4096, 'log.retention.check.interval.ms': 300_000 };

function pollRows({ admin, warm, tenth, first, worstError }: PollFigures, partitions: string): Row[] {
  const adminMs = median(admin.map(({ ms }) => ms));
  const warmMs = median(warm.map(({ ms }) => ms));
  const requests = Math.max(...warm.map((poll) => poll.requests));
  const tenthRequests = Math.max(...tenth.map((poll) => poll.requests));
  const againstAdmin = (ms: number): Pick<Row, 'measured' | 'baseline'> => ({
    measured: `${seconds(ms)}, ${(ms / adminMs).toFixed(2)} times`,
    baseline: `${seconds(adminMs)} admin client`,
  });
  return [
    {
      work: `A whole poll of ${partitions} real partitions`,
      ...againstAdmin(warmMs),
      target: 'at most 0.4 times',
      met: warmMs <= 0.4 * adminMs,
    },
    {
      work: 'Requests in it',
      measured: `${requests}; ${tenthRequests} at a tenth`,
      baseline: `${count(median(admin.map((read) => read.requests)))} admin client`,
      target: `at most ${MOST_REQUESTS} at both sizes`,
      met: Math.max(requests, tenthRequests) <= MOST_REQUESTS,
    },
    {
      work: 'The first poll',
      ...againstAdmin(first.ms),
      target: 'at most 3 times',
      met: first.ms <= 3 * adminMs,
    },
    {
      work: 'Its worst deadline error',
      measured: `${percent(worstError)} of the window`,
      baseline: 'the timestamps written',
      target: 'within 1%',
      met: worstError <= 0.01,
    },
  ];
}

function breakdown(name: string, polls: readonly TimedPoll[]): string {
  const typical = (figure: (poll: TimedPoll) => number): number => median(polls.map(figure));
  const parts = [
    `read ${seconds(typical(({ readMs }) => readMs))}`,
    `${count(typical(({ searches }) => searches))} searches ${seconds(typical(({ searchMs }) => searchMs))}`,
    `assess and save ${seconds(typical(({ ms, readMs, searchMs }) => ms - readMs - searchMs))}`,
    `the agent's CPU ${seconds(typical(({ cpuMs }) => cpuMs))}`,
  ];
  return `${name}: ${parts.join(', ')}.`;
}

async function builtAgentRows(brokers: string[], { progress }: Run): Promise<Row[]> {
  progress(`The built agent: ${BUILT_AGENT_POLLS} polls`);
  const peakBytes = await builtAgentPeakBytes(brokers, BUILT_AGENT_POLLS);
  progress('The built agent: idle for one interval');
  const idle = await idleShares(brokers);
  return [
    {
      work: `The built agent's peak memory in ${BUILT_AGENT_POLLS} polls`,
      measured: megabytes(peakBytes),
      baseline: 'none',
      target: `under ${megabytes(MEMORY_TARGET_BYTES)}`,
      met: peakBytes < MEMORY_TARGET_BYTES,
    },
    {
      work: 'The built agent between polls',
      measured: `${percent(idle.agent)} of a core`,
      baseline: `${percent(idle.adminClient)} idle admin client`,
      target: 'under 1%',
      met: idle.agent < 0.01,
    },
  ];
}

/** All that needs the real broker, which takes longer to stage than to measure. */
export async function benchPoll(run: Run): Promise<Findings> {
  const topics = run.small ? 100 : 1000;
  const partitions = count(topics * PARTITIONS_PER_TOPIC);
  const kafka = await startKafka({ large: true, properties: BROKER_PROPERTIES, onProgress: run.progress });
  try {
    run.progress(`Staging ${partitions} partitions, ${count(topics)} topics and as many groups`);
    const workload = new Workload(kafka, topics);
    await workload.stage();
    workload.startTraffic();
    const figures = await measurePolls(kafka, workload, run);
    return {
      rows: [...pollRows(figures, partitions), ...(await builtAgentRows(kafka.brokers, run))],
      notes: [
        breakdown('A warm poll', figures.warm),
        breakdown('The first poll', [figures.first]),
        `Upkeep after a warm poll: ${seconds(median(figures.warm.map(({ upkeepMs }) => upkeepMs)))}.`,
      ],
    };
  } finally {
    await kafka.stop();
  }
}
