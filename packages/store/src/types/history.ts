import type { ClusterEvent, ClusterEventKind, TeamChoice } from '@tideline/core';
import type { SubscriptionPoint } from './charts';
import type { PageRequest, TimeRange } from './common';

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

export interface SubscriptionSample extends SubscriptionPoint {
  intervalMs: number;
}

/** `from` and `to` take the incidents that were open at some time between them. */
export interface LossFilter extends Partial<TimeRange> {
  team?: TeamChoice | undefined;
  cluster?: string | undefined;
  group?: string | undefined;
  topic?: string | undefined;
  open?: boolean | undefined;
}

export interface LossQuery extends LossFilter, PageRequest {
  /** Each word must occur in the cluster, group or topic name, in any letter case. */
  search?: string | undefined;
}
