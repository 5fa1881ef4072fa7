import type { ClusterEvent, ClusterEventKind, LossIncident, TrafficSpan } from '@tideline/core';
import type { SubscriptionPoint } from './charts';
import type { Page, PageRequest, SubscriptionKey, TimeRange, TopicKey } from './common';

export interface HistoryReads {
  /** Newest first. */
  events(query: EventQuery): Promise<Page<StoredEvent>>;
  /** Newest first, failed ones too. */
  polls(query: PollQuery): Promise<Page<StoredPoll>>;
  /** By the hour, oldest first; hours without a write rate are left out. */
  traffic(key: TopicKey, range: TimeRange): Promise<TrafficSpan[]>;
  /** One answer for each topic, in order. */
  worstLagAges(topics: readonly TopicKey[], range: TimeRange): Promise<WorstLagAge[]>;
  /** Those with history in the range, gone ones too. */
  subscriptionsSeen(range: TimeRange, cluster?: string): Promise<SubscriptionKey[]>;
  /** Every poll, oldest first. Where detail has been pruned, each hour's last poll. Damaged ones are skipped. */
  subscriptionSamples(
    key: SubscriptionKey,
    range: TimeRange,
    onDamage?: () => void,
  ): AsyncIterable<SubscriptionSample>;
}

export interface EventQuery extends PageRequest, Partial<TimeRange> {
  cluster?: string | undefined;
  topic?: string | undefined;
  /** With `topic`, the topic's own events come too. */
  group?: string | undefined;
  kinds?: readonly ClusterEventKind[] | undefined;
}

export interface StoredEvent extends ClusterEvent {
  id: number;
  cluster: string;
}

export interface PollQuery extends PageRequest, Partial<TimeRange> {
  cluster: string;
  failed?: boolean | undefined;
}

export interface StoredPoll {
  cluster: string;
  sampledAt: number;
  durationMs: number;
  intervalMs: number;
  error: string | null;
}

export interface WorstLagAge extends TopicKey {
  /** Among all readers but retired ones; null when there was none. */
  worstLagAgeMs: number | null;
  group: string | null;
  /** How long a reader's lag age has been observed. */
  evidenceDays: number;
}

export interface SubscriptionSample extends SubscriptionPoint {
  intervalMs: number;
}

/** Losses are kept for good, and listed newest first. */
export interface LossReads {
  incident(id: string): Promise<LossIncident | null>;
  incidents(query: LossQuery): Promise<Page<LossIncident>>;
  count(filter: LossFilter): Promise<number>;
}

/** `from` and `to` take the incidents that were open at some time between them. */
export interface LossFilter extends Partial<TimeRange> {
  cluster?: string | undefined;
  group?: string | undefined;
  topic?: string | undefined;
  open?: boolean | undefined;
}

export interface LossQuery extends LossFilter, PageRequest {}
