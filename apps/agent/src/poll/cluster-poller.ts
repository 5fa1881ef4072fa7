import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Config } from '@tideline/config';
import {
  type AlertBatch,
  type ClusterAssessment,
  type ClusterSettings,
  type ClusterSource,
  noteNamedReaders,
  pollCluster,
  SECOND,
} from '@tideline/core';
import type { OpenRaises } from '@tideline/store';
import {
  Checkpoints,
  dropRepeatedEvents,
  type HeldState,
  type Lease,
  LeaseLostError,
  type PollRecord,
  type SavedPoll,
  type Store,
  saveAlertBatch,
  saveRaiseBatch,
  WentBackError,
} from '@tideline/store';
import type { Alerting, ClusterAlerts } from '../alerting';
import { describeError } from '../cli/errors';
import { HangGuard, OverdueError } from './hang-guard';
import { Journal } from './journal';
import { RaiseKeeper } from './raise-keeper';
import { UnsavedChanges } from './unsaved-changes';
import { without } from './without';

/** A transaction is waited for as long as its statements follow each other within this time. */
const STATEMENT_WITHIN_MS = 2 * SECOND;

export interface PollRequest {
  source: ClusterSource;
  cluster: ClusterSettings;
  config: Pick<Config, 'forecast' | 'rules' | 'teams' | 'intervalMs' | 'timeoutMs'>;
  now(): number;
  /** Once aborted, the poll is dropped: what it read from a closing source means nothing. */
  signal?: AbortSignal;
  /** Runs if the poll is saved after it was reported as unsaved, and before any other is. */
  afterLateSave?(): Promise<void>;
}

export interface PollOutcome {
  assessment: ClusterAssessment;
  /** Read, assess and save. */
  pollMs: number;
  /** Why the poll is not in the database. Its alerts were then sent directly. */
  saveError: string | null;
  /** The database had lost earlier polls, and what the agent held was written again since the last outcome. */
  rewritten: boolean;
  /** A hold has sent a change, whose outcome the next poll shows. */
  awaitsChange: boolean;
}

interface Assessed {
  record: PollRecord;
  batch: AlertBatch;
}

/** What an agent knows of a cluster while it holds the lease, and the one path that a sample travels. */
export class ClusterPoller {
  private readonly unsaved = new UnsavedChanges();
  /** False from the start of a poll until it is saved: the memory then holds more than the database. */
  private inStep = true;
  /** From finding that the database went back in time until all that is held has been written again. */
  private wentBack = false;
  /** Until an outcome has said so, which is a later poll's if the save was late. */
  private rewritten = false;
  private readonly writes: HangGuard;

  private constructor(
    readonly lease: Lease,
    private readonly store: Store,
    private readonly checkpoints: Checkpoints,
    private readonly alerts: ClusterAlerts,
    private readonly raises: RaiseKeeper,
    private readonly journal: Journal,
    private lastPoll: number,
  ) {
    this.writes = new HangGuard(STATEMENT_WITHIN_MS, () => store.leases.progress(lease));
  }

  static async load(lease: Lease, store: Store, alerting: Alerting): Promise<ClusterPoller> {
    const { cluster } = lease;
    const lastPoll = await store.lastPoll(lease);
    const checkpoints = new Checkpoints(await store.loadMemory(cluster));
    const journal = new Journal(await store.loadOpenLosses(lease));
    const readRaises = (): Promise<OpenRaises> => store.raises.loadOpen(cluster);
    const raises = new RaiseKeeper(await readRaises(), readRaises);
    return new ClusterPoller(
      lease,
      store,
      checkpoints,
      await alerting.take(cluster),
      raises,
      journal,
      lastPoll,
    );
  }

  /** Reads, assesses, evaluates alerts and saves all three together, then sends what holds intend. Throws if the lease is lost. */
  async poll(request: PollRequest): Promise<PollOutcome> {
    const { record, batch } = await this.assess(request);
    const { assessment } = record;
    const ifLate = async (): Promise<void> => {
      this.unsaved.dropEvents(assessment.events);
      this.alerts.savedLate(batch);
      await request.afterLateSave?.();
    };
    let saved: SavedPoll;
    try {
      saved = await this.saveOrRewrite(record, ifLate);
      this.confirmSaved();
    } catch (error) {
      if (error instanceof LeaseLostError) throw error;
      this.checkpoints.failed();
      this.alerts.saveFailed();
      return {
        assessment,
        pollMs: record.elapsedMs,
        saveError: describeError(error),
        rewritten: this.takeRewritten(),
        awaitsChange: false,
      };
    }
    // A standby may have taken over since the save.
    const renewLease = (): Promise<void> =>
      this.writes.run(() => this.store.leases.fenced(this.lease, async () => {}));
    const awaitsChange = await this.sendHolds(request, assessment, renewLease);
    return {
      assessment,
      pollMs: saved.durationMs,
      saveError: null,
      rewritten: this.takeRewritten(),
      awaitsChange,
    };
  }

  /** Work between polls. If it hangs, it is left to go on, and the next poll reports the fault. */
  async keepUp(work: () => Promise<void>): Promise<void> {
    try {
      await this.writes.run(work);
    } catch (error) {
      if (!(error instanceof OverdueError)) throw error;
    }
  }

  /** Fills a new database with polls of the past, without a transaction for each. */
  async importPast(requests: Iterable<PollRequest>): Promise<void> {
    await this.store.importHistory(this.lease, this.assessEach(requests));
    this.lastPoll = await this.store.lastPoll(this.lease);
  }

  /** Saves all that the forecast has learnt, unless that would hide an unsaved loss from the next start. */
  async saveMemory(): Promise<void> {
    if (!this.inStep) return;
    const { store, lease } = this;
    await this.writes.run(async () => {
      if (await store.rewriteIfBehind(lease, this.lastPoll, () => this.heldState(Date.now()))) return;
      await store.saveMemory(lease, this.checkpoints.take('all'));
    });
  }

  release(): void {
    this.alerts.release();
  }

  private async *assessEach(requests: Iterable<PollRequest>): AsyncGenerator<PollRecord> {
    for (const request of requests) {
      const { record } = await this.assess(request);
      yield record;
      this.confirmSaved();
      await this.sendHolds(request, record.assessment, async () => {});
      // Ctrl-C would otherwise not be seen during an import.
      await nextTurn();
    }
  }

  private sendHolds(
    { source, config, signal }: PollRequest,
    { clusterId }: ClusterAssessment,
    confirm: () => Promise<void>,
  ): Promise<boolean> {
    const beforeSend = (): Promise<void> => confirm().then(() => signal?.throwIfAborted());
    return this.raises.send(source, { clusterId, timeoutMs: config.timeoutMs, beforeSend });
  }

  private async assess({ source, cluster, config, now, signal }: PollRequest): Promise<Assessed> {
    const startedAt = performance.now();
    const [retirements, openRaises] = await Promise.all([this.alerts.retirements(), this.raises.stored()]);
    const { forecast, rules, teams, intervalMs } = config;
    const policy = { cluster, forecast, rules, teams, retirements, intervalMs, once: false };
    this.inStep = false;
    const { memory } = this.checkpoints;
    const polled = await pollCluster(source, memory, policy, { now, timeoutMs: config.timeoutMs });
    signal?.throwIfAborted();
    const { assessment, batch: raises } = this.raises.follow(polled, openRaises, policy, this.alerts.open);
    const withUnsaved = this.unsaved.add(assessment);
    const { batch, named } = await this.alerts.evaluate(assessment);
    noteNamedReaders(memory, named);
    this.journal.add(assessment, batch);
    const earlierEvents = without(withUnsaved.events, assessment.events);
    const record: PollRecord = {
      assessment: withUnsaved,
      memory: this.checkpoints.take('due'),
      intervalMs,
      elapsedMs: performance.now() - startedAt,
      alsoWrite: async (tx) => {
        await saveAlertBatch(tx, batch);
        await saveRaiseBatch(tx, raises);
        await dropRepeatedEvents(tx, this.lease, earlierEvents);
      },
    };
    return { record, batch };
  }

  private heldState(at: number): HeldState {
    const { open, ...messages } = this.alerts.held();
    return { at, memory: this.checkpoints.take('all'), ...this.journal.read(open), ...messages };
  }

  /** What is held is gathered outside the save, which may go on while the next poll changes it. */
  private async saveOrRewrite(record: PollRecord, ifLate: () => Promise<void>): Promise<SavedPoll> {
    if (!this.wentBack) {
      try {
        return await this.writes.run(() => this.save(record), ifLate);
      } catch (error) {
        if (!(error instanceof WentBackError)) throw error;
      }
    }
    const { assessment } = record;
    const held = this.heldState(assessment.sampledAt);
    const events = without(assessment.events, held.events);
    const whole = { ...record, assessment: { ...assessment, events }, memory: [], held };
    return this.writes.run(() => this.save(whole), ifLate);
  }

  private takeRewritten(): boolean {
    const { rewritten } = this;
    this.rewritten = false;
    return rewritten;
  }

  private async save(record: PollRecord): Promise<SavedPoll> {
    try {
      const saved = await this.store.savePoll(this.lease, { ...record, follows: this.lastPoll });
      this.lastPoll = saved.number;
      this.wentBack = false;
      if (record.held) this.rewritten = true;
      return saved;
    } catch (error) {
      if (error instanceof WentBackError) this.wentBack = true;
      if (!(error instanceof LeaseLostError)) await this.assertLeaseNotLost();
      throw error;
    }
  }

  /** A standby cuts off the transaction of a frozen holder, to which that looks like a failing database. */
  private async assertLeaseNotLost(): Promise<void> {
    try {
      await this.store.leases.fenced(this.lease, async () => {});
    } catch (error) {
      if (error instanceof LeaseLostError) throw error;
    }
  }

  private confirmSaved(): void {
    this.inStep = true;
    this.unsaved.clear();
    this.raises.saved();
    this.alerts.saved();
  }
}
