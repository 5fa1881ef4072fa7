import { isDeepStrictEqual } from 'node:util';
import type { PolledCluster } from '@tideline/api';
import type { Config } from '@tideline/config';
import { type ClusterSettings, type ClusterSource, SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { type Lease, LeaseLostError, type Store } from '@tideline/store';
import type { Alerting } from '../alerting';
import { describeError } from '../cli/errors';
import type { Logger } from '../log';
import { ClusterPoller, type PollOutcome } from './cluster-poller';
import { LastingFault } from './lasting-fault';
import { LeaseKeeper } from './lease-keeper';
import { PollLog } from './poll-log';

/** Between polls that overrun their interval, and the least that sealing gets, so that it never starves. */
const SHORTEST_PAUSE_MS = 100;
/** Time for a hold's change to reach every broker. */
const CHANGE_SHOWS_MS = SECOND;
const FINISH_POLL_MS = 3 * SECOND;
/** A lease that cannot be released runs out. */
const RELEASE_LEASE_MS = 3 * SECOND;
/** A holder's first poll opens every connection and finds every deadline from nothing. */
const FIRST_POLL_TIMEOUT_MS = 15 * SECOND;

export interface WatchContext {
  store: Store;
  alerting: Alerting;
  log: Logger;
  config(): Config;
  openSource(cluster: ClusterSettings): ClusterSource;
}

function withoutPartitions({ assessment, pollMs }: PollOutcome): PolledCluster {
  const topics = assessment.topics.map((topic) => ({ ...topic, partitions: [] }));
  const subscriptions = assessment.subscriptions.map((subscription) => ({ ...subscription, partitions: [] }));
  return { assessment: { ...assessment, topics, subscriptions }, pollMs };
}

/** One cluster's poll loop. Polls never overlap, and nothing in it waits for another cluster. */
export class ClusterWatch {
  /** Without its partitions, which are most of its memory. Null on a standby. */
  latest: PolledCluster | null = null;
  private poller: ClusterPoller | null = null;
  private opened: { source: ClusterSource; settings: ClusterSettings } | null = null;
  private stopping = false;
  private readonly abandon = new AbortController();
  private wake = (): void => {};
  private readonly log: Logger;
  private readonly pollLog: PollLog;
  private readonly fault: LastingFault;
  private readonly keeper: LeaseKeeper;
  private readonly running: Promise<void>;

  constructor(
    private settings: ClusterSettings,
    private readonly context: WatchContext,
  ) {
    this.log = context.log.child({ cluster: settings.name });
    this.pollLog = new PollLog(this.log);
    this.fault = new LastingFault(this.log, 'polls and upkeep finish again');
    this.keeper = new LeaseKeeper({
      cluster: settings.name,
      store: context.store,
      log: this.log,
      intervalMs: () => context.config().intervalMs,
      onChange: () => this.wake(),
    });
    this.running = this.run();
  }

  /** Polls at once under the new config. */
  reconfigure(settings: ClusterSettings): void {
    this.settings = settings;
    this.log.level = this.context.config().log.level;
    this.keeper.refresh();
    this.wake();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.wake();
    if ((await waitAtMost(FINISH_POLL_MS, this.running)) === null) this.abandon.abort();
    const warn = (error: unknown): void => this.log.warn(`while stopping: ${describeError(error)}`);
    await this.poller?.saveMemory().catch(warn);
    await this.letGo().catch(warn);
    await waitAtMost(RELEASE_LEASE_MS, this.keeper.stop().catch(warn));
  }

  private async run(): Promise<void> {
    while (!this.stopping) {
      const startedAt = performance.now();
      const { lease } = this.keeper;
      let awaitsChange = false;
      try {
        if (lease?.epoch !== this.poller?.lease.epoch) await this.letGo();
        if (lease) ({ awaitsChange } = await this.pollAndMaintain(lease, startedAt));
        this.fault.report(null);
      } catch (error) {
        this.onFailure(error, lease);
      }
      const tookLease = this.keeper.lease !== null && this.keeper.lease.epoch !== lease?.epoch;
      if (this.stopping || tookLease) continue;
      const woken = new Promise<void>((wake) => (this.wake = wake));
      const pauseMs = Math.min(this.timeLeftMs(startedAt), awaitsChange ? CHANGE_SHOWS_MS : Infinity);
      await waitAtMost(Math.max(pauseMs, SHORTEST_PAUSE_MS), woken);
    }
  }

  private timeLeftMs(pollStartedAt: number): number {
    return pollStartedAt + this.context.config().intervalMs - performance.now();
  }

  private async pollAndMaintain(lease: Lease, startedAt: number): Promise<PollOutcome> {
    const { store, alerting } = this.context;
    const config = this.context.config();
    const timeoutMs = this.poller ? config.timeoutMs : Math.max(config.timeoutMs, FIRST_POLL_TIMEOUT_MS);
    this.poller ??= await ClusterPoller.load(lease, store, alerting);
    const { poller } = this;
    const maintain = (): Promise<void> => this.maintain(lease, startedAt);
    const outcome = await poller.poll({
      source: await this.source(),
      cluster: this.settings,
      config: { ...config, timeoutMs },
      now: () => Date.now(),
      signal: this.abandon.signal,
      afterLateSave: maintain,
    });
    this.latest = withoutPartitions(outcome);
    this.pollLog.record(outcome);
    if (outcome.saveError === null) await poller.keepUp(maintain);
    return outcome;
  }

  private async maintain(lease: Lease, startedAt: number): Promise<void> {
    if (this.stopping) return;
    const { store } = this.context;
    const { history } = this.context.config();
    const budgetMs = Math.max(this.timeLeftMs(startedAt) / 2, SHORTEST_PAUSE_MS);
    const { warnings } = await store.maintain(lease, { now: Date.now(), history, budgetMs });
    for (const warning of warnings) this.log.warn(warning);
  }

  private onFailure(error: unknown, lease: Lease | null): void {
    if (this.abandon.signal.aborted) return;
    if (error instanceof LeaseLostError && lease) {
      this.log.warn(error.message);
      this.keeper.forget(lease);
      this.forgetPoller();
    } else {
      this.fault.report(`a poll or its upkeep failed, and will be tried again: ${describeError(error)}`);
      this.log.debug({ err: error }, 'the failure in full');
    }
  }

  private async source(): Promise<ClusterSource> {
    if (!isDeepStrictEqual(this.opened?.settings, this.settings)) await this.closeSource();
    this.opened ??= { source: this.context.openSource(this.settings), settings: this.settings };
    return this.opened.source;
  }

  private async closeSource(): Promise<void> {
    const source = this.opened?.source;
    this.opened = null;
    await source?.close();
  }

  private forgetPoller(): void {
    this.poller?.release();
    this.poller = null;
    this.latest = null;
  }

  private async letGo(): Promise<void> {
    this.forgetPoller();
    await this.closeSource();
  }
}
