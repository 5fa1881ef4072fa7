import type {
  AlertBatch,
  ClusterAssessment,
  ClusterEvent,
  LossIncident,
  TimelineEntry,
  TrackedAlert,
} from '@tideline/core';
import type { HeldState } from '@tideline/store';
import { LRUCache } from 'lru-cache';

const ENDED_ALERTS = 5_000;
const EVENTS = 10_000;
/** Losses and timeline entries grow with their topic, so their budgets count partitions too. */
const PARTITIONS = 200_000;
const ITEM_AS_PARTITIONS = 10;

/** What the latest polls wrote and nothing else remembers, in case the database loses it. */
export class Journal {
  private readonly openLosses = new Map<string, LossIncident>();
  private readonly closedLosses = new LRUCache<string, LossIncident>({
    maxSize: PARTITIONS,
    sizeCalculation: ({ ranges, commitsBefore }) => ITEM_AS_PARTITIONS + ranges.length + commitsBefore.length,
  });
  private readonly events = new LRUCache<ClusterEvent, ClusterEvent>({ max: EVENTS });
  private readonly endedAlerts = new LRUCache<string, TrackedAlert>({ max: ENDED_ALERTS });
  private readonly timeline = new LRUCache<string, TimelineEntry>({
    maxSize: PARTITIONS,
    sizeCalculation: ({ commits }) => ITEM_AS_PARTITIONS + (commits?.length ?? 0),
  });

  constructor(openLosses: readonly LossIncident[]) {
    for (const loss of openLosses) this.addLoss(loss);
  }

  add({ losses, events }: ClusterAssessment, batch: AlertBatch): void {
    for (const loss of losses) this.addLoss(loss);
    for (const event of events) this.events.set(event, event);
    for (const alert of batch.alerts) if (alert.state === 'resolved') this.endedAlerts.set(alert.id, alert);
    for (const entry of batch.timeline) this.timeline.set(entry.id, entry);
  }

  /** Events and entries come oldest first. Entries go only with their alert, which leaves out those that cleared while pending. */
  read(open: readonly TrackedAlert[]): Pick<HeldState, 'losses' | 'events' | 'alerts' | 'timeline'> {
    const alerts = new Map([...open, ...this.endedAlerts.values()].map((alert) => [alert.id, alert]));
    return {
      losses: [...this.closedLosses.values(), ...this.openLosses.values()],
      events: [...this.events.values()].reverse(),
      alerts: [...alerts.values()],
      timeline: [...this.timeline.values()].reverse().filter(({ alertId }) => alerts.has(alertId)),
    };
  }

  private addLoss(loss: LossIncident): void {
    this.openLosses.delete(loss.id);
    this.closedLosses.delete(loss.id);
    (loss.closedAt === null ? this.openLosses : this.closedLosses).set(loss.id, loss);
  }
}
