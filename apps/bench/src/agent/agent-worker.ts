// The agent's own poll path in a process of its own, taking each step when it is told to.
import type { ClusterPoller } from '@tideline/agent';
import {
  type ClusterAssessment,
  type ClusterSettings,
  type ClusterSource,
  defaultClusterSettings,
  HOUR,
  type ReaderSettings,
  type ReaderType,
} from '@tideline/core';
import { openClusterSource } from '@tideline/kafka';
import { addManyTopics, SimulatedCluster } from '@tideline/lab/simulated';
import { configuredSources, withReaders } from '@tideline/readers';
import { serve } from '../harness/serve';
import { metered, type SourceCosts } from './metered-source';
import { type BenchAgent, openAgent } from './open-agent';

/** Each topic has ten partitions and one group. */
export interface Simulation {
  topics: number;
  startAt: number;
  readers?: ReaderSettings[];
}

export interface TimedPoll extends SourceCosts {
  /** Read, search, assess and save. */
  ms: number;
  cpuMs: number;
}

export interface PartitionDeadline {
  topic: string;
  committed: bigint | null;
  earliestLossAt: number | null;
}

let agent: BenchAgent;
let poller: ClusterPoller;
let cluster: ClusterSettings;
let source: ClusterSource;
let simulated: SimulatedCluster | undefined;
let now = Date.now;

async function timePoll(): Promise<[TimedPoll, ClusterAssessment]> {
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  const [{ assessment, saveError }, costs] = await metered(source, (timed) =>
    poller.poll({ source: timed, cluster, config: agent.config, now }),
  );
  const ms = performance.now() - startedAt;
  const { user, system } = process.cpuUsage(cpuBefore);
  const failure = saveError ?? assessment.error;
  if (failure !== null) throw new Error(failure);
  return [{ ...costs, ms, cpuMs: (user + system) / 1000 }, assessment];
}

const commands = {
  async open(databaseFile: string, configFile?: string): Promise<void> {
    agent = await openAgent(`file:${databaseFile}`, configFile);
  },

  async watch(settings: ClusterSettings): Promise<void> {
    cluster = settings;
    source = openClusterSource(settings);
    poller = await agent.hold(cluster.name);
  },

  async simulate({ topics, startAt, readers = [] }: Simulation): Promise<void> {
    const world = new SimulatedCluster({ startAt, keepTruth: false, resolutionMs: HOUR });
    addManyTopics(world, { topics, partitions: 10, groups: topics });
    cluster = { ...defaultClusterSettings('default', ['simulated.example:9092']), readers };
    simulated = world;
    source = withReaders(world, configuredSources(cluster));
    now = () => world.now;
    poller = await agent.hold(cluster.name);
  },

  advanceTo(at: number): void {
    simulated?.advanceTo(at);
  },

  async poll(): Promise<TimedPoll> {
    return (await timePoll())[0];
  },

  async pollForDeadlines(): Promise<[TimedPoll, PartitionDeadline[]]> {
    const [poll, { subscriptions }] = await timePoll();
    const deadlines = subscriptions.flatMap(({ topic, partitions }) =>
      partitions.map(({ committed, earliestLossAt }) => ({ topic, committed, earliestLossAt })),
    );
    return [poll, deadlines];
  },

  /** Also counts the subscriptions of that type that have no lag. */
  async pollForCaughtUp(type: ReaderType): Promise<[TimedPoll, number]> {
    const [poll, { subscriptions }] = await timePoll();
    return [poll, subscriptions.filter(({ readerType, lag }) => readerType === type && lag === 0n).length];
  },

  maintain(): Promise<boolean> {
    return agent.maintain(poller, now(), agent.config.intervalMs / 2);
  },
};

export type AgentCommands = typeof commands;

serve(commands);
