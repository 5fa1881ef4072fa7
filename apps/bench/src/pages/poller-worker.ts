// A process of its own, so that a poll never holds up the clock that times the requests.
import type { PollRequest } from '@tideline/agent';
import { DAY, defaultClusterSettings, HOUR } from '@tideline/core';
import { addManyTopics, SimulatedCluster } from '@tideline/lab/simulated';
import { type BenchAgent, openAgent } from '../agent/open-agent';
import { serve } from '../harness/serve';
import { BULK, CHARTED, type PagesPlan } from './plan';
import { repeatDays } from './repeat-days';

interface SeededCluster {
  name: string;
  topics: number;
  days: number;
  /** How far apart the polls of that age lie. */
  intervalAt(ageMs: number): number;
}

const polls: (() => Promise<void>)[] = [];

/** Fills a cluster's past, and returns its next poll. */
async function seed(
  agent: BenchAgent,
  plan: PagesPlan,
  { name, topics, days, intervalAt }: SeededCluster,
): Promise<() => Promise<void>> {
  const now = Date.now();
  const source = new SimulatedCluster({
    startAt: now - days * DAY,
    brokers: 3,
    keepTruth: false,
    resolutionMs: HOUR,
  });
  addManyTopics(source, { topics, partitions: plan.partitions, groups: topics * plan.groups });
  const cluster = defaultClusterSettings(name, [`${name}.example:9092`]);
  const pollAt = (at: number, intervalMs: number): PollRequest => {
    source.advanceTo(at);
    return { source, cluster, config: { ...agent.config, intervalMs }, now: () => at };
  };
  function* past(): Generator<PollRequest> {
    for (let at = source.now; at < now; at += intervalAt(now - at)) yield pollAt(at, intervalAt(now - at));
  }

  const held = await agent.hold(name);
  await held.importPast(past());
  return async () => {
    const { saveError } = await held.poll(pollAt(Date.now(), plan.pollIntervalMs));
    if (saveError !== null) throw new Error(saveError);
    await agent.maintain(held, Date.now(), plan.pollIntervalMs / 4);
  };
}

const commands = {
  async seed(databaseFile: string, plan: PagesPlan): Promise<void> {
    const agent = await openAgent(`file:${databaseFile}`);
    const { intervalMs, history } = agent.config;
    const chartedInterval = (ageMs: number): number => {
      if (ageMs <= plan.detailMs + HOUR) return intervalMs;
      return ageMs <= history.hourlyMs + DAY ? HOUR : DAY;
    };
    const today = Math.floor(Date.now() / DAY) * DAY;
    const clusters = [
      {
        name: BULK.cluster,
        topics: plan.topics - CHARTED.topics,
        days: BULK.polledDays,
        intervalAt: () => DAY,
      },
      { name: CHARTED.cluster, topics: CHARTED.topics, days: plan.days, intervalAt: chartedInterval },
    ];
    for (const cluster of clusters) polls.push(await seed(agent, plan, cluster));
    await repeatDays(databaseFile, {
      cluster: BULK.cluster,
      from: today - BULK.polledDays * DAY,
      days: BULK.polledDays - 1,
      backTo: today - plan.days * DAY,
    });
  },

  async poll(): Promise<void> {
    for (const poll of polls) await poll();
  },
};

export type PollerCommands = typeof commands;

serve(commands);
