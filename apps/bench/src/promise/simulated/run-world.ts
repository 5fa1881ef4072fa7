import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, createLogger } from '@tideline/agent';
import { type Config, loadConfig } from '@tideline/config';
import { type ClusterSource, SECOND } from '@tideline/core';
import type { SendHttp } from '@tideline/notify';
import { type Database, storeOn } from '@tideline/store';
import { Dice } from '../dice';
import { readRecords, withVerdicts } from '../outputs';
import { decide } from '../people';
import type { Action, ChannelName, Timed, WorldPlan } from '../plan';
import { channelsOf, Receivers } from '../receivers';
import type { Poll, Trace } from '../trace';
import { FaultyDatabase } from './faulty-database';
import { KafkaSide } from './kafka-side';
import { SimulatedTime } from './simulated-time';

const START_AT = Date.UTC(2026, 0, 5, 0, 10);

const configs = new Map<WorldPlan['channels'], Config>();

/** Default settings, from a file as a user would write it. No request leaves the process. */
function configOf(plan: WorldPlan): Config {
  const known = configs.get(plan.channels);
  if (known) return known;
  const directory = mkdtempSync(join(tmpdir(), 'tideline-sim-'));
  const file = {
    clusters: [{ brokers: ['simulated.invalid:9092'] }],
    ...channelsOf(plan, (name) => `http://${name}.invalid`),
  };
  writeFileSync(join(directory, 'tideline.yaml'), JSON.stringify(file));
  const config = loadConfig({ config: 'tideline.yaml' }, { directory, env: {} });
  rmSync(directory, { recursive: true });
  configs.set(plan.channels, config);
  return config;
}

/** Plays a plan against the real agent and a real database. It replaces the process's timers and `Math.random` for good. */
export function runWorld(plan: WorldPlan, real: Database): Promise<Trace> {
  const time = SimulatedTime.startAt(START_AT - plan.clockBehindMs);
  return FaultyDatabase.during(real, (database) => {
    // Prisma would end the world's transaction after a simulated hour.
    time.dropTimers();
    return new Run(plan, database, time).play();
  });
}

class Run {
  private readonly kafka: KafkaSide;
  private readonly receivers = new Receivers();
  private readonly dice: Dice;
  private readonly actions: Timed<Action>[] = [];
  private readonly polls: Poll[] = [];
  private agent: Agent | null = null;
  /** The truth at the poll in progress. */
  private read: (Poll & { sampledAt: number }) | null = null;
  private ids = 0;

  constructor(
    private readonly plan: WorldPlan,
    private readonly database: FaultyDatabase,
    private readonly time: SimulatedTime,
  ) {
    this.kafka = new KafkaSide(plan, START_AT);
    this.dice = new Dice(~plan.seed);
    Math.random = () => this.dice.next();
    this.kafka.cluster.betweenRequests = () => this.pause(this.dice.chance(0.2) ? 6 * SECOND : 50);
  }

  async play(): Promise<Trace> {
    const { plan, actions, polls } = this;
    for (const action of plan.actions) {
      await this.runUntil(action.at);
      if (await this.apply(action)) actions.push({ ...action, at: this.now() });
    }
    await this.runUntil(plan.lengthMs);
    const { losses } = this.kafka.cluster;
    const { received } = this.receivers;
    const span = { shrink: 1, startAt: START_AT, endAt: this.now() };
    return {
      plan,
      ...span,
      actions,
      polls,
      losses,
      received,
      ...(await readRecords(storeOn(this.database))),
    };
  }

  /** Moves the cluster up to the present too. */
  private now(): number {
    const now = Date.now() + this.plan.clockBehindMs;
    this.kafka.cluster.advanceTo(now);
    return now;
  }

  private async runUntil(planMs: number): Promise<void> {
    await this.time.runUntil(START_AT - this.plan.clockBehindMs + planMs, () => this.notePoll());
    this.now();
  }

  private async pause(mostMs: number): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, this.dice.between(1, mostMs)));
    this.now();
  }

  private notePoll(): void {
    const assessment = this.read && this.agent?.latestPolls()[0]?.assessment;
    if (!this.read || assessment?.sampledAt !== this.read.sampledAt) return;
    this.polls.push(withVerdicts(this.read, assessment));
    this.read = null;
  }

  private async apply(action: Action): Promise<boolean> {
    const { database } = this;
    switch (action.kind) {
      case 'start-agent':
        await database.expireLeases();
        this.agent = this.startAgent();
        return true;
      case 'kill-agent':
        this.time.dropTimers();
        this.agent = null;
        return true;
      case 'database':
        database.down = !action.works;
        return true;
      case 'copy-database':
        await database.copy();
        return true;
      case 'restore-database':
        await database.restore();
        await database.expireLeases();
        return true;
      case 'receiver':
        this.receivers.setMode(action.channel, action.mode);
        return true;
      case 'acknowledge':
      case 'silence':
      case 'retire':
        return !database.down && decide(storeOn(database), action, Date.now(), 1);
      default:
        return this.kafka.apply(action);
    }
  }

  private startAgent(): Agent {
    const log = createLogger({ level: 'error', format: 'json' }, 'simulation');
    log.level = 'silent';
    const standIns = { http: this.http, newId: () => `id${++this.ids}` };
    return new Agent(configOf(this.plan), storeOn(this.database), log, () => this.source(), standIns);
  }

  private readonly http: SendHttp = async ({ url, body = '' }, { signal }) => {
    await this.pause(300);
    const channel = new URL(url).hostname.split('.')[0] as ChannelName;
    const status = this.receivers.answer({ at: this.now(), channel, body });
    if (status === 200) return { delivered: true };
    if (status !== null) return { delivered: false, retry: false, error: `HTTP ${status}` };
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    return { delivered: false, retry: true, error: 'no answer in time' };
  };

  private source(): ClusterSource {
    const { cluster } = this.kafka;
    return {
      simulated: true,
      read: async (request) => {
        this.now();
        const visibleBefore = this.kafka.visibleSubjects();
        const snapshot = await cluster.read(request);
        this.read = {
          at: cluster.now,
          sampledAt: Date.now(),
          listedAllGroups: snapshot.groupListComplete && !snapshot.groupListRestricted,
          transactionsHappened: snapshot.error === null && snapshot.transactionsPossible,
          sightings: this.kafka.sightings(visibleBefore),
          caveats: [],
        };
        return { ...snapshot, sampledAt: Date.now() };
      },
      readOutside: () => {
        this.now();
        return cluster.readOutside();
      },
      findOffsets: (queries) => cluster.findOffsets(queries),
      rereadCommits: async (groups) => {
        await this.pause(50);
        await cluster.rereadCommits(groups);
      },
      close: async () => {},
    };
  }
}
