import { shortName } from '../text/printable';
import type { Alert, Notice, TimelineEntry, TrackedAlert } from './alert';

/** Why a message goes out. `acknowledged` goes only to pagers that keep incidents. */
export const NOTIFICATION_REASONS = [
  'firing',
  'reminder',
  'acknowledged',
  'resolved',
  'test',
  'report',
] as const;
export type NotificationReason = (typeof NOTIFICATION_REASONS)[number];

export interface NotifiedAlert extends Alert {
  link: string | null;
  /** What this channel was told before. */
  previous: Pick<Notice, 'kind' | 'severity' | 'pages'> | null;
}

/** A weekly report, cut down to what a message has room for. */
export interface ReportDigest {
  /** Of the whole report, which is kept. */
  id: string;
  team: string | null;
  summary: string;
  sections: { heading: string; note: string; lines: string[]; total: number }[];
}

/** One message for one channel. Plain JSON, with no secret. */
export interface Notification {
  /** The same on every attempt. */
  id: string;
  channel: string;
  /** Null for a test or a report. */
  cluster: string | null;
  reason: NotificationReason;
  createdAt: number;
  /** One line of plain text. */
  title: string;
  link: string | null;
  /** Worst first. Where people read the message, only the first of `alertIds`. */
  alerts: NotifiedAlert[];
  alertIds: string[];
  /** The pager incident that it opens, repeats or ends. */
  incidentKey: string | null;
  report?: ReportDigest | undefined;
}

export const DELIVERY_STATES = ['pending', 'delivered', 'failed', 'dropped'] as const;
export type DeliveryState = (typeof DELIVERY_STATES)[number];

/** A line of the delivery log. A `pending` one with an error is being retried. */
export interface Delivery {
  id: string;
  channel: string;
  cluster: string | null;
  reason: NotificationReason;
  title: string;
  alertCount: number;
  state: DeliveryState;
  attempts: number;
  createdAt: number;
  lastAttemptAt: number | null;
  nextAttemptAt: number | null;
  /** The latest failure, kept after a later success too. Holds no secret. */
  error: string | null;
  /** Who asked for a test. */
  author: string | null;
}

export interface OutboxEntry {
  notification: Notification;
  attempts: number;
  nextAttemptAt: number;
}

/** How an attempt ended. */
export interface DeliveryUpdate {
  id: string;
  state: DeliveryState;
  attempts: number;
  at: number;
  nextAttemptAt: number | null;
  error: string | null;
}

/** An alert whose latest message to a channel has not been delivered. */
export interface UndeliveredPage {
  channel: string;
  alertId: string;
  /** `waiting` for the outcome of its first attempt; `retried` after a failed one; or `refused` for good. */
  state: 'waiting' | 'retried' | 'refused';
}

/** What a poll saves in its transaction. Saving it twice changes nothing. */
export interface AlertBatch {
  alerts: TrackedAlert[];
  /** Alerts that cleared while pending, and so leave no trace. */
  droppedAlertIds: string[];
  timeline: TimelineEntry[];
  outbox: OutboxEntry[];
}

export function testNotification(test: {
  id: string;
  channel: string;
  author: string;
  at: number;
}): Notification {
  return {
    id: test.id,
    channel: test.channel,
    cluster: null,
    reason: 'test',
    createdAt: test.at,
    title: `Test message from Tideline, sent by ${shortName(test.author)}`,
    link: null,
    alerts: [],
    alertIds: [],
    incidentKey: test.id,
  };
}
