import { tmpdir } from 'node:os';
import { Agent, createLogger } from '@tideline/agent';
import { loadConfig } from '@tideline/config';
import type { ClusterSource } from '@tideline/core';
import {
  ConflictError,
  DAY,
  defaultClusterSettings,
  HOUR,
  MINUTE,
  valuesToSet,
  withSetting,
} from '@tideline/core';
import { allPages, storeOn } from '@tideline/store';
import { Dice } from '../dice';
import type { Judge } from '../oracle/judgement';
import type { FaultyDatabase } from '../simulated/faulty-database';
import type { SimulatedTime } from '../simulated/simulated-time';
import { HoldOracle } from './hold-oracle';
import type { HoldPlan } from './hold-plan';
import { HOLD_WORLD_MS, MAX_DISK_USED, planHolds, WARM_UP_MS } from './hold-plan';

/** The end of a world is left alone, so that what has happened can be seen and recorded. */
const CALM_MS = 20 * MINUTE;
const SETTLED_MINUTES = 3;
const NEVER = new Promise<never>(() => {});

/** The real agent with automatic holds, on simulated time. Some mishaps strike between the saving of an intent and its outcome. */
export class HoldWorld {
  private readonly dice: Dice;
  private readonly plan: HoldPlan;
  private readonly oracle: HoldOracle;
  private readonly startAt = Date.now();
  private isAgentUp = false;

  constructor(
    seed: number,
    private readonly database: FaultyDatabase,
    private readonly time: SimulatedTime,
    private readonly judge: Judge,
  ) {
    this.dice = new Dice(seed);
    this.plan = planHolds(this.dice, seed, this.startAt);
    this.oracle = new HoldOracle(this.plan, judge);
  }

  async play(): Promise<void> {
    const { dice, plan, database, startAt } = this;
    const store = storeOn(database);
    let workingMinutes = 0;
    for (let at = startAt; at <= startAt + HOLD_WORLD_MS; at += MINUTE) {
      await this.time.runUntil(at + dice.between(0, MINUTE - 1), () => {});
      plan.cluster.advanceTo(Date.now());
      this.oracle.look();
      workingMinutes = this.isAgentUp && !database.down ? workingMinutes + 1 : 0;
      if (workingMinutes % 10 === SETTLED_MINUTES) {
        const open = await allPages((page) => store.raises.list({ ended: false, ...page }, Date.now()));
        this.oracle.checkRecords(open, SETTLED_MINUTES * MINUTE);
      }
      const recovers = this.isCalm() || dice.chance(0.2);
      if (recovers) database.down = false;
      if (recovers && dice.chance(0.3)) plan.cluster.changeRefusal = null;
      if (recovers && !this.isAgentUp) await this.startAgent();
      for (const mishap of this.isCalm() ? [] : plan.mishaps)
        if (dice.chance(0.008)) await this.strike(mishap);
    }
    for (const { operation } of await allPages((page) => store.access.changes(page)))
      this.judge.count(operation);
    this.oracle.conclude();
  }

  private isCalm(): boolean {
    const elapsedMs = Date.now() - this.startAt;
    return elapsedMs < WARM_UP_MS || elapsedMs > HOLD_WORLD_MS - CALM_MS;
  }

  private async strike(mishap: HoldPlan['mishaps'][number]): Promise<void> {
    const { dice, plan, database, oracle } = this;
    const staged = dice.oneOf(plan.topics);
    const { topic, original } = staged;
    const { id, group } = dice.oneOf(staged.groups);
    const before = topic.config;
    this.judge.count(mishap);
    if (mishap === 'kill') this.kill();
    if (mishap === 'database') database.down = true;
    if (mishap === 'refusal') plan.cluster.changeRefusal = 'a policy of the cluster refuses it';
    if (mishap === 'button' && !database.down) await this.pressButton(topic.name, id);
    if (mishap === 'rewind') {
      group.seek('earliest');
      oracle.onRewind(topic.name);
    }
    if (mishap === 'revert' || mishap === 'raise by hand') {
      const longer = withSetting(before, 'retention.ms', Number(before.retentionMs) + dice.between(1, HOUR));
      const values = valuesToSet(before, mishap === 'revert' ? original : longer);
      topic.alter(values);
      if (values.length > 0) oracle.onForeignChange(staged, before);
    }
  }

  private async pressButton(topic: string, group: string): Promise<void> {
    const store = storeOn(this.database);
    const detail = await store.current.subscription({ cluster: 'default', topic, group });
    const asked = { author: 'on-call', buysMs: this.dice.oneOf([10 * MINUTE, HOUR, DAY]) };
    try {
      if (detail) await store.raises.requestHold(detail, asked, Date.now());
      this.oracle.onButton(topic);
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
    }
  }

  private kill(): void {
    this.time.dropTimers();
    this.isAgentUp = false;
  }

  private async startAgent(): Promise<void> {
    await this.database.expireLeases();
    const holds = {
      commandConfig: null,
      properties: {},
      topics: ['held*'],
      automatic: true,
      maxRetentionMs: this.plan.maxRetentionMs,
      maxDiskUsed: MAX_DISK_USED,
    };
    const clusters = [{ ...defaultClusterSettings('default', ['simulated.invalid:9092']), holds }];
    const config = { ...loadConfig({ interval: '1m' }, { directory: tmpdir(), env: {} }), clusters };
    const log = createLogger({ level: 'error', format: 'json' }, 'simulation');
    log.level = 'silent';
    new Agent(config, storeOn(this.database), log, () => this.source());
    this.isAgentUp = true;
  }

  /** The agent goes no further if it is killed here. */
  private async mayBeKilled(moment: string): Promise<void> {
    if (this.isCalm() || !this.plan.mishaps.includes('kill') || !this.dice.chance(0.15)) return;
    this.judge.count(`kill ${moment}`);
    this.kill();
    await NEVER;
  }

  private source(): ClusterSource {
    const { cluster, topics } = this.plan;
    return {
      simulated: true,
      read: (request) => {
        cluster.advanceTo(Date.now());
        return cluster.read(request);
      },
      findOffsets: (queries) => cluster.findOffsets(queries),
      rereadCommits: (groups) => cluster.rereadCommits(groups),
      changeLimits: async (request) => {
        await this.mayBeKilled('before a change');
        const before = topics.map(({ topic }) => topic.config);
        const failures = await cluster.changeLimits(request);
        for (const [index, staged] of topics.entries()) {
          const config = before[index];
          if (config && config !== staged.topic.config) this.oracle.onWrite(staged, config);
        }
        await this.mayBeKilled('after a change');
        return failures;
      },
      close: async () => {},
    };
  }
}
