import { SECOND } from '@tideline/core';
import { bundle } from '../harness/bundle';
import { Worker } from '../harness/worker';
import type { AgentCommands, Simulation, TimedPoll } from './agent-worker';

export type AgentProcess = Worker<AgentCommands>;

export const DEFAULT_INTERVAL_MS = 30 * SECOND;
export const PARTITIONS_PER_TOPIC = 10;

let script: Promise<string> | undefined;

export async function newAgentProcess(): Promise<AgentProcess> {
  script ??= bundle(new URL('agent-worker.ts', import.meta.url));
  return new Worker(await script);
}

export async function startSimulatedAgent(
  databaseFile: string,
  simulation: Simulation,
  configFile?: string,
): Promise<AgentProcess> {
  const agent = await newAgentProcess();
  await agent.call('open', databaseFile, configFile);
  await agent.call('simulate', simulation);
  return agent;
}

/** One turn of the agent's loop, at a time of the simulated clock. */
export async function pollAndMaintain(agent: AgentProcess, at: number): Promise<TimedPoll> {
  await agent.call('advanceTo', at);
  const poll = await agent.call('poll');
  await agent.call('maintain');
  return poll;
}
