import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseBrokerAddress, SECOND } from '@tideline/core';
import { type Acl, type LabKafka, MONITOR_ACLS } from '@tideline/lab';
import { openStore, type Store } from '@tideline/store';
import { readRecords } from '../outputs';
import { decide } from '../people';
import type { Action, Timed, WorldPlan } from '../plan';
import { Receivers } from '../receivers';
import type { Trace } from '../trace';
import { BrokerProxy } from './broker-proxy';
import { connect } from './clients/connect';
import { DatabaseFaults } from './database-faults';
import { prefixOf } from './fit-plan';
import { KafkaSide } from './kafka-side';
import { POLL_LASTS_MS, PollRecord } from './poll-record';
import { serveReceivers } from './serve-receivers';
import { usesTransactions } from './shared-brokers';
import { POLL_MS, SHRINK, shrunk } from './shrink';
import { configOf } from './tideline-config';
import { TidelineProcess } from './tideline-process';
import { Turns } from './turns';

/** The shortest commit interval of a plan. A deletion is timed to within one step. */
const STEP_MS = shrunk(5 * SECOND);

export interface RealRun {
  trace: Trace;
  /** All that Tideline printed. */
  output: string;
  /** The longest that producers and readers stood still, which tells whether the machine kept up. */
  longestStepMs: number;
  latePolls: number;
}

/** Plays a fitted plan against a real broker and the built program, in real time. */
export async function runWorld(plan: WorldPlan, kafka: LabKafka): Promise<RealRun> {
  const directory = join(kafka.directory, prefixOf(plan));
  mkdirSync(directory);
  const path = join(directory, 'tideline.db');
  const closers: (() => unknown)[] = [];
  const closing = <Thing extends { close(): unknown }>(thing: Thing): Thing => {
    closers.unshift(() => thing.close());
    return thing;
  };
  try {
    const store = closing(await openStore(`file:${path}`));
    const database = closing(new DatabaseFaults(path));
    const clients = closing(new KafkaSide(plan, kafka, await connect(kafka, prefixOf(plan))));
    const run = closing(new Run(plan, kafka, clients, store, database));
    const { urlOf } = closing(await serveReceivers(run.receivers));
    const addresses = { broker: await run.proxy.listen(), database: `file:${path}`, urlOf };
    const tideline = new TidelineProcess(directory, configOf(plan, kafka, addresses));
    closers.unshift(() => run.stop(tideline));
    return await run.play(tideline);
  } finally {
    for (const close of closers) await close();
  }
}

class Run {
  readonly receivers = new Receivers();
  readonly proxy: BrokerProxy;
  private readonly record: PollRecord;
  private readonly actions: Timed<Action>[] = [];
  private readonly forbiddenGroups = new Set<string>();
  private readonly turns = new Turns();
  /** Apart from the others, since the world goes on while the program starts. */
  private readonly programTurns = new Turns();
  private steppedAt = Infinity;
  private longestStepMs = 0;
  private moveOn = (): void => {};

  constructor(
    private readonly plan: WorldPlan,
    private readonly kafka: LabKafka,
    private readonly clients: KafkaSide,
    private readonly store: Store,
    private readonly database: DatabaseFaults,
  ) {
    this.record = new PollRecord(store);
    const broker = parseBrokerAddress(kafka.settings(prefixOf(plan)).brokers[0] as string);
    this.proxy = new BrokerProxy(broker, {
      onPoll: () => this.meetPoll(),
      onOffsets: () => this.moveOn(),
      onGiveUp: () => void this.turns.leave(async () => this.record.giveUp()),
    });
  }

  async play(tideline: TidelineProcess): Promise<RealRun> {
    const { plan, clients } = this;
    const acls = MONITOR_ACLS.filter(({ resource }) => plan.showsBrokers || resource !== 'cluster');
    await this.kafka.stage.addAcls(prefixOf(plan), acls);
    await clients.createTopics();
    const startAt = Date.now();
    for (const action of plan.actions) {
      await this.runUntil(startAt + shrunk(action.at));
      if (action.kind === 'start-agent' || action.kind === 'kill-agent') {
        void this.programTurns.leave(() => this.applyToProgram(action, tideline));
      } else {
        await this.turns.take(async () => {
          const at = Date.now();
          if (await this.apply(action)) this.actions.push({ ...action, at });
        });
      }
    }
    await this.runUntil(startAt + shrunk(plan.lengthMs));
    const endAt = Date.now();
    await this.stop(tideline);
    await this.turns.take(() => this.record.settle('drop'));
    const trace = {
      plan,
      shrink: SHRINK,
      startAt,
      endAt,
      actions: this.actions.sort((a, b) => a.at - b.at),
      polls: this.record.polls,
      losses: clients.losses,
      received: this.receivers.received,
      ...(await readRecords(this.store)),
    };
    return {
      trace,
      output: tideline.output,
      longestStepMs: this.longestStepMs,
      latePolls: this.record.latePolls,
    };
  }

  /** Waits out a start in progress, whose process would otherwise be left behind. */
  async stop(tideline: TidelineProcess): Promise<void> {
    await this.programTurns.leave(async () => {});
    await tideline.kill();
  }

  close(): void {
    this.proxy.close();
  }

  /** It ends with a step, so that an action meets positions that are up to date. */
  private async runUntil(at: number): Promise<void> {
    do {
      await sleep(Math.max(0, Math.min(at, this.steppedAt + STEP_MS, Date.now() + STEP_MS) - Date.now()));
      if (this.programTurns.failure) throw this.programTurns.failure;
      await this.turns.take(() => {
        this.longestStepMs = Math.max(this.longestStepMs, Date.now() - this.steppedAt);
        this.steppedAt = Date.now();
        return this.clients.step();
      });
    } while (Date.now() < at);
  }

  /**
   * Readers stand still until Tideline has their commits, so that it sees those of the truth. They go on while it
   * reads the offsets.
   */
  private meetPoll(): Promise<void> {
    const noted = this.turns.leave(() => this.notePoll());
    if (!this.proxy.works) return noted;
    const hasCommits = new Promise<void>((resolve) => {
      this.moveOn = resolve;
    });
    void this.turns.leave(() => Promise.race([hasCommits, sleep(POLL_LASTS_MS)]));
    return noted;
  }

  private async notePoll(): Promise<void> {
    const { proxy, forbiddenGroups, record } = this;
    // A poll that is turned away tries more than once.
    if (!proxy.works && Date.now() - record.latestAt < POLL_MS / 2) return;
    const sightings = await this.clients.sightings();
    await record.begin({
      at: Date.now(),
      listedAllGroups: proxy.works && forbiddenGroups.size === 0,
      transactionsHappened: proxy.works && usesTransactions(this.plan),
      sightings: sightings.map((one) => ({ ...one, visible: !this.isHidden(one.group), verdict: null })),
      caveats: [],
    });
  }

  private isHidden(group: string): boolean {
    return !this.proxy.works || this.proxy.failingGroups.has(group) || this.forbiddenGroups.has(group);
  }

  /** The program is down from the moment of the kill until it says that it runs. */
  private async applyToProgram(action: Action, tideline: TidelineProcess): Promise<void> {
    if (action.kind === 'start-agent') await tideline.start();
    this.actions.push({ ...action, at: Date.now() });
    if (action.kind !== 'kill-agent') return;
    await tideline.kill();
    await this.turns.take(() => this.record.settle('drop'));
  }

  private async apply(action: Action): Promise<boolean> {
    const { database, proxy } = this;
    switch (action.kind) {
      case 'network':
        proxy.works = action.works;
        break;
      case 'coordinator':
        proxy.failingGroups[action.works ? 'delete' : 'add'](action.group);
        break;
      case 'acl':
        await this.setAccess(action.group, action.allows);
        break;
      case 'database':
        await database.setDown(!action.works);
        return true;
      case 'copy-database':
        await database.copy();
        return true;
      case 'restore-database':
        await this.record.settle('keep');
        await database.restore();
        return true;
      case 'receiver':
        this.receivers.setMode(action.channel, action.mode);
        return true;
      case 'acknowledge':
      case 'silence':
      case 'retire':
        return !database.down && decide(this.store, action, Date.now(), SHRINK);
      case 'delete-topic':
        this.record.loseSight(({ topic }) => topic === action.topic);
        return this.clients.apply(action);
      default:
        return this.clients.apply(action);
    }
    this.record.loseSight(({ group }) => this.isHidden(group));
    return true;
  }

  private async setAccess(group: string, allows: boolean): Promise<void> {
    const denial: Acl = { resource: 'group', name: group, operation: 'Describe', deny: true };
    await this.kafka.stage[allows ? 'removeAcls' : 'addAcls'](prefixOf(this.plan), [denial]);
    this.forbiddenGroups[allows ? 'delete' : 'add'](group);
  }
}
