import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LabKafka } from '@tideline/lab';
import { type AgentProcess, newAgentProcess, PARTITIONS_PER_TOPIC } from '../agent/agent-process';
import type { PartitionDeadline, TimedPoll } from '../agent/agent-worker';
import type { Run } from '../harness/benchmark';
import { AdminBaseline } from './admin-baseline';
import { RETENTION_MS, type Workload } from './workload';

/** Enough for the broker's compiler and for Node's, which the admin client gains from too. */
const WARM_UP_ROUNDS = 10;
const TIMED_ROUNDS = 15;
/** Before each reader, so that none pays for the collections and compilations that the step before it set off. */
const SETTLE_MS = 500;

export interface Turn extends TimedPoll {
  /** What the agent does after the poll is saved. */
  upkeepMs: number;
}

export interface PollFigures {
  admin: { ms: number; requests: number }[];
  warm: Turn[];
  /** The same polls of a tenth of the topics and groups. */
  tenth: TimedPoll[];
  /** A new process on a new database; only the broker is warm. */
  first: TimedPoll;
  /** The first poll's largest deadline error, as a share of the window. */
  worstError: number;
}

/** Each round moves every end and commit, then times Tideline and the admin client one after the other. */
export async function measurePolls(kafka: LabKafka, workload: Workload, run: Run): Promise<PollFigures> {
  const admin = await AdminBaseline.connect(kafka.brokers);
  const agents: AgentProcess[] = [];
  async function startAgent(name: string, include: string[] = []): Promise<AgentProcess> {
    const agent = await newAgentProcess();
    agents.push(agent);
    const filter = { include, exclude: [] };
    await agent.call('open', join(run.folder, `${name}.db`));
    await agent.call('watch', { ...kafka.settings(), topics: filter, groups: filter });
    return agent;
  }

  try {
    const whole = await startAgent('whole');
    const tenth = await startAgent('tenth', ['bench-*0']);
    const figures: Pick<PollFigures, 'admin' | 'warm' | 'tenth'> = { admin: [], warm: [], tenth: [] };
    for (let round = -WARM_UP_ROUNDS; round < TIMED_ROUNDS; round++) {
      run.progress(round < 0 ? 'Warming up' : `Round ${round + 1} of ${TIMED_ROUNDS}`);
      await workload.step();
      const results = [
        await takeTurn(whole),
        await takeTurn(tenth),
        await sleep(SETTLE_MS).then(() => admin.readOffsets()),
      ] as const;
      if (round < 0) continue;
      figures.warm.push(results[0]);
      figures.tenth.push(results[1]);
      figures.admin.push(results[2]);
    }
    const newcomer = await startAgent('first');
    await sleep(SETTLE_MS);
    const [first, deadlines] = await newcomer.call('pollForDeadlines');
    return { ...figures, first, worstError: worstError(workload, deadlines) };
  } finally {
    await Promise.allSettled([admin.close(), ...agents.map((agent) => agent.kill())]);
  }
}

async function takeTurn(agent: AgentProcess): Promise<Turn> {
  await sleep(SETTLE_MS);
  const poll = await agent.call('poll');
  const startedAt = performance.now();
  await agent.call('maintain');
  return { ...poll, upkeepMs: performance.now() - startedAt };
}

/** A missing subscription or deadline is an infinite error. */
function worstError(workload: Workload, deadlines: readonly PartitionDeadline[]): number {
  const errorsMs = deadlines.flatMap(({ topic, committed, earliestLossAt }) =>
    committed === null || earliestLossAt === null
      ? []
      : [Math.abs(earliestLossAt - workload.deadlineOf(topic, committed))],
  );
  if (errorsMs.length < workload.names.length * PARTITIONS_PER_TOPIC) return Number.POSITIVE_INFINITY;
  return errorsMs.reduce((worst, each) => Math.max(worst, each), 0) / RETENTION_MS;
}
