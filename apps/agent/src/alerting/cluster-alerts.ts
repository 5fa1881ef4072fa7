import {
  type AlertBatch,
  type AlertDecisions,
  type ClusterAssessment,
  type Evaluation,
  evaluateAlerts,
  type Retirement,
  type TrackedAlert,
} from '@tideline/core';
import { type HeldState, type LatestMessage, newId } from '@tideline/store';
import { without } from '../poll/without';
import { type AlertingContext, policyOf } from './context';
import { LastKnown } from './last-known';
import { Undelivered } from './undelivered';

export interface PollListener {
  /** `added` is this poll's part; `saved` is all that reached the database with it, if anything did. */
  onPoll(added: AlertBatch, saved: AlertBatch | null): void;
  onSavedLate(saved: AlertBatch): void;
  onRelease(): void;
  /** Gives the messages to write again. */
  onWentBack(): Pick<HeldState, 'outbox' | 'outcomes'>;
}

/** What the database held when the cluster was taken. */
export interface StoredAlerts {
  open: readonly TrackedAlert[];
  latestMessages: readonly LatestMessage[];
  retirements: Retirement[];
  decisions: AlertDecisions;
}

const EMPTY_BATCH: AlertBatch = { alerts: [], droppedAlertIds: [], timeline: [], outbox: [] };

/**
 * One cluster's alerts, for the agent that holds it. Each poll calls `evaluate`, saves the batch, and then
 * calls `saved` or `saveFailed`. Nothing is sent before that, so an agent that has lost its lease sends nothing.
 */
export class ClusterAlerts {
  open: readonly TrackedAlert[];
  readonly undelivered: Undelivered;
  private unsaved = EMPTY_BATCH;
  private evaluation: Evaluation | null = null;
  private readonly lastRetirements: LastKnown<Retirement[]>;
  private readonly lastDecisions: LastKnown<AlertDecisions>;

  constructor(
    stored: StoredAlerts,
    private readonly context: AlertingContext,
    private readonly listener: PollListener,
  ) {
    this.open = stored.open;
    this.undelivered = new Undelivered(stored.latestMessages);
    this.lastRetirements = new LastKnown(stored.retirements);
    this.lastDecisions = new LastKnown(stored.decisions);
  }

  retirements(): Promise<Retirement[]> {
    return this.lastRetirements.refresh(() => this.context.store.alerts.retirements());
  }

  /** The batch is what to save: this poll's changes, and those of earlier polls that could not be saved. */
  async evaluate(assessment: ClusterAssessment): Promise<Evaluation> {
    const { store, decide, current } = this.context;
    const now = assessment.sampledAt;
    const decisions =
      decide?.(this.open, now) ?? (await this.lastDecisions.refresh(() => store.alerts.loadDecisions(now)));
    const policy = policyOf(current());
    this.evaluation = evaluateAlerts(assessment, {
      open: this.open,
      decisions,
      retirements: this.lastRetirements.value,
      policy,
      undelivered: this.undelivered.list(this.open, policy.channels, now),
      newId: this.context.newId ?? newId,
    });
    return { ...this.evaluation, batch: merge(this.unsaved, this.evaluation.batch) };
  }

  saved(): void {
    const added = this.adopt();
    const saved = merge(this.unsaved, added);
    this.unsaved = EMPTY_BATCH;
    this.listener.onPoll(added, saved);
  }

  saveFailed(): void {
    const added = this.adopt();
    this.unsaved = merge(this.unsaved, added);
    this.listener.onPoll(added, null);
  }

  /** A batch that was reported by `saveFailed` has reached the database after all. */
  savedLate(batch: AlertBatch): void {
    const { alerts, droppedAlertIds, timeline, outbox } = this.unsaved;
    this.unsaved = {
      alerts: without(alerts, batch.alerts),
      droppedAlertIds: without(droppedAlertIds, batch.droppedAlertIds),
      timeline: without(timeline, batch.timeline),
      outbox: without(outbox, batch.outbox),
    };
    this.listener.onSavedLate(batch);
  }

  /** As of the latest evaluation. Its own messages are not among these, but in its batch. */
  held(): { open: readonly TrackedAlert[] } & Pick<HeldState, 'outbox' | 'outcomes'> {
    return { open: this.evaluation?.open ?? this.open, ...this.listener.onWentBack() };
  }

  release(): void {
    this.listener.onRelease();
  }

  private adopt(): AlertBatch {
    const { open, batch } = this.evaluation ?? { open: this.open, batch: EMPTY_BATCH };
    this.open = open;
    this.evaluation = null;
    for (const { notification } of batch.outbox) this.undelivered.onQueued(notification);
    return batch;
  }
}

function merge(earlier: AlertBatch, later: AlertBatch): AlertBatch {
  if (earlier === EMPTY_BATCH) return later;
  return {
    alerts: [...new Map([...earlier.alerts, ...later.alerts].map((alert) => [alert.id, alert])).values()],
    droppedAlertIds: [...earlier.droppedAlertIds, ...later.droppedAlertIds],
    timeline: [...earlier.timeline, ...later.timeline],
    outbox: [...earlier.outbox, ...later.outbox],
  };
}
