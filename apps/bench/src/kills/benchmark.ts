import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR, MINUTE } from '@tideline/core';
import Libsql from 'libsql';
import { type AgentProcess, newAgentProcess, startSimulatedAgent } from '../agent/agent-process';
import type { Findings, Run } from '../harness/benchmark';
import { faultsIn } from './audit';

const SIMULATION = { topics: 50, startAt: Date.UTC(2026, 2, 2) };
/** By then the simulated cluster's slow group is in danger, and it never recovers. */
const FIRST_POLL_AT = SIMULATION.startAt + 20 * HOUR;
const INTERVAL_MS = 30 * MINUTE;
const KILLS_A_DATABASE = { migration: 2, poll: 4, sealing: 4 };

/** One database, and the agents that are started on it and killed one after another. */
class Victim {
  /** The polls that an agent reported as saved. */
  readonly savedAt: number[] = [];
  private now = FIRST_POLL_AT;

  constructor(readonly file: string) {}

  /** Each of the three is false if the step was over before the signal came. */
  async killInMigration(): Promise<boolean> {
    const agent = await newAgentProcess();
    let opening = true;
    const opened = agent.call('open', this.file).finally(() => (opening = false));
    const outcome = Promise.allSettled([opened]);
    while (opening && !existsSync(`${this.file}-wal`)) await sleep(1);
    await sleep(Math.random() * 10);
    await agent.kill();
    await outcome;
    return !this.isMigrated();
  }

  killInPoll(): Promise<boolean> {
    return this.killDuring((agent) => this.poll(agent));
  }

  killInSealing(): Promise<boolean> {
    return this.killDuring(
      (agent) => agent.call('maintain'),
      async (agent) => {
        for (let ms = 0; ms < HOUR; ms += INTERVAL_MS) await this.poll(agent);
      },
    );
  }

  /** A last agent carries on from what the others left, and seals all of it. */
  async finish(): Promise<void> {
    const agent = await startSimulatedAgent(this.file, SIMULATION);
    try {
      await this.poll(agent);
      await agent.call('advanceTo', this.now + HOUR);
      while (!(await agent.call('maintain')));
    } finally {
      await agent.kill();
    }
  }

  /** Times the step once, and then kills at a random moment of its next run. */
  private async killDuring(
    step: (agent: AgentProcess) => Promise<unknown>,
    prepare?: (agent: AgentProcess) => Promise<void>,
  ): Promise<boolean> {
    const agent = await startSimulatedAgent(this.file, SIMULATION);
    await prepare?.(agent);
    const startedAt = performance.now();
    await step(agent);
    const stepMs = performance.now() - startedAt;
    await prepare?.(agent);
    const outcome = Promise.allSettled([step(agent)]);
    const endedEarly = await Promise.race([outcome, sleep((Math.random() * stepMs) / 2)]);
    if (endedEarly?.[0].status === 'rejected') throw endedEarly[0].reason;
    await agent.kill();
    return (await outcome)[0].status === 'rejected';
  }

  private async poll(agent: AgentProcess): Promise<void> {
    this.now += INTERVAL_MS;
    await agent.call('advanceTo', this.now);
    await agent.call('poll');
    this.savedAt.push(this.now);
  }

  private isMigrated(): boolean {
    const database = new Libsql(this.file);
    const tables = database.prepare('SELECT name FROM sqlite_master').all();
    database.close();
    return tables.length > 0;
  }
}

export async function benchKills({ small, folder, progress }: Run): Promise<Findings> {
  const databases = small ? 1 : 10;
  const hits = { migration: 0, poll: 0, sealing: 0 };
  const faults: string[] = [];
  let [late, polls] = [0, 0];
  const land = async (step: keyof typeof hits, kill: () => Promise<boolean>): Promise<void> => {
    while (!(await kill())) late += 1;
    hits[step] += 1;
  };

  for (let index = 0; index < databases; index++) {
    progress(`Database ${index + 1} of ${databases}`);
    let victim = new Victim(join(folder, `${index}.db`));
    for (let kill = 0; kill < KILLS_A_DATABASE.migration; kill++) {
      await land('migration', async () => {
        if (await victim.killInMigration()) return true;
        victim = new Victim(join(folder, `${index}-${late}.db`));
        return false;
      });
    }
    for (let kill = 0; kill < KILLS_A_DATABASE.poll; kill++) {
      await land('poll', () => victim.killInPoll());
      await land('sealing', () => victim.killInSealing());
    }
    await victim.finish();
    faults.push(...(await faultsIn(victim.file, victim.savedAt)));
    polls += victim.savedAt.length;
  }
  return {
    rows: [
      {
        work: `${hits.migration + hits.poll + hits.sealing} SIGKILLs`,
        measured: `${faults.length} faults`,
        baseline: `${polls} polls reported saved`,
        target: 'nothing lost, no false resolve',
        met: faults.length === 0,
      },
    ],
    notes: [
      `Kills: ${hits.migration} in migration, ${hits.poll} in polls, ${hits.sealing} in sealing; ${late} more came too late to count.`,
      ...faults,
    ],
  };
}
