import type { Remedy, RetentionCut } from '../model/advice';
import type { Cause, CauseKind } from '../model/cause';
import type { Labels } from '../model/labels';
import type { LossCertainty } from '../model/loss';
import type { Limit } from '../model/snapshot';
import type { Activity } from '../model/subscription';
import type { AlertKind } from './kinds';
import type { QuietReason } from './paging';

/** Mildest first. `lost` is the severity of `data-lost` and of no other kind. */
export const SEVERITIES = ['warning', 'critical', 'lost'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const ALERT_STATES = ['pending', 'firing', 'resolved'] as const;
export type AlertState = (typeof ALERT_STATES)[number];

/**
 * Why an alert ended. Only `recovered` says that all is well, and a loss never ends that way.
 * `mitigated`: the deadline moved out, but the group is not reading again. `ended` claims nothing.
 */
export const RESOLUTIONS = ['recovered', 'mitigated', 'acknowledged', 'retired', 'gone', 'ended'] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export interface AlertSubject {
  cluster: string;
  group: string | null;
  topic: string | null;
  volume: { broker: number; path: string } | null;
}

/** What a person needs in order to act, as of the latest poll that could tell. */
export interface AlertDetails {
  /** Plain text: what will be lost, when and why. */
  summary: string;
  /** The first moment that data can go, the commits' expiry, or when the volume is full. */
  deadlineAt: number | null;
  expectedAt: number | null;
  limit: Limit | null;
  activity: Activity | null;
  /** Unread offsets that still exist, in decimal. */
  lag: string | null;
  lagAgeMs: number | null;
  remedy: Remedy | null;
  /** For a volume: shorter retentions that delete no unread data. */
  cuts: RetentionCut[];
  /** For a raise that is safe to undo. */
  undoCommand: string | null;
  rule: string | null;
  labels: Labels;
  runbookUrl: string | null;
  dormant: boolean;
}

export interface AlertLoss {
  id: string;
  /** In decimal. */
  offsets: string;
  certainty: LossCertainty;
}

export interface IdleReader {
  group: string;
  topic: string;
  deadlineAt: number;
}

/**
 * One trouble is one alert: as it worsens it keeps its id, and turns from `reader-stalled` or `lag-age` into
 * `retention-risk`, and from that into `data-lost`. Plain JSON throughout. Times are epoch milliseconds.
 */
export interface Alert extends AlertSubject, AlertDetails {
  /** Safe in a URL. */
  id: string;
  kind: AlertKind;
  severity: Severity;
  /** The worst severity that it has had. */
  peakSeverity: Severity;
  state: AlertState;
  activeAt: number;
  firedAt: number | null;
  /** When it took its present kind; null while it has its first. */
  changedKindAt: number | null;
  worsenedAt: number;
  updatedAt: number;
  resolvedAt: number | null;
  resolution: Resolution | null;
  /** How it ended, in plain sentences. */
  ending: string | null;
  /** The last that was seen, which a postmortem needs after it has passed. */
  cause: Cause | null;
  /** It still holds if this is `updatedAt`. */
  causeSeenAt: number | null;
  /** The milder kinds that hold too, and that it speaks for. */
  covers: AlertKind[];
  /** Set while its reader counts as stalled. */
  stalledSince: number | null;
  /** Goes up each time that the alert gets worse, which ends an acknowledgement and calls for a message. */
  revision: number;
  /** Whether it reaches a pager by default. */
  pages: boolean;
  /** Why it wakes nobody now, or did not when it ended. Null where it does. */
  quietReason: QuietReason | null;
  /** The readers that its page names, all idle since Tideline's first poll. They do not page again. */
  idleReaders: IdleReader[];
  /** The loss incidents behind a `data-lost` alert, oldest first. */
  losses: AlertLoss[];
  acknowledgement: Acknowledgement | null;
  /** The silence that mutes it now. */
  silenceId: string | null;
  brokenSilenceIds: string[];
}

/** An alert with the bookkeeping that only evaluation needs. */
export interface TrackedAlert extends Alert {
  /** Names the condition; unique among a cluster's open alerts. */
  key: string;
  /** Why the condition itself does not page, whatever people have decided. */
  exemption: QuietReason | null;
  /** Its reader is idle and not yet named, so its page names the others too. */
  callsRoll: boolean;
  /** The last revision that was worth waking someone for. */
  pageRevision: number;
  /** The deadline as it stood when the alert last got worse. */
  toldDeadlineAt: number | null;
  /** It has covered records that can go without a loss record, so it never ends as recovered. */
  doubted: boolean;
  /** The partitions that were in trouble before anyone acknowledged it. */
  seenPartitions: number[];
  /** What was lost, without what may go next; and the partitions that it was lost from. */
  lost: { summary: string; partitions: number[] } | null;
  /** The group is on its way back, which pauses the reminders of a risk. */
  recovering: boolean;
  blindness: Blindness | null;
  /** Those that its timeline names. */
  causeKinds: CauseKind[];
  /** What each channel was last told. */
  notices: Notice[];
}

export interface Blindness {
  /** In a row. */
  failedPolls: number;
  /** Since when each part of the cluster has been out of sight. */
  partsSince: [string, number][];
}

export interface Notice {
  channel: string;
  at: number;
  revision: number;
  kind: AlertKind;
  severity: Severity;
  pages: boolean;
  acknowledged: boolean;
  /** The pager incidents that the alert is part of, oldest first. */
  incidents: PagerIncident[];
}

export interface PagerIncident {
  key: string;
  scope: 'group' | 'cluster';
  severity: Severity;
  openedAt: number;
}

export interface Acknowledgement {
  alertId: string;
  /** The alert's revision when it was acknowledged. */
  revision: number;
  author: string;
  note: string;
  at: number;
}

export const TIMELINE_ENTRY_TYPES = [
  'pending',
  'fired',
  'escalated',
  'eased',
  'cause',
  'lost',
  'acknowledged',
  'silenced',
  'silence-ended',
  'silence-broken',
  'cluster-event',
  'resolved',
] as const;
export type TimelineEntryType = (typeof TIMELINE_ENTRY_TYPES)[number];

export interface TimelineEntry {
  id: string;
  alertId: string;
  at: number;
  type: TimelineEntryType;
  severity: Severity;
  message: string;
  /** The subscription's commits at that moment; null for other alerts, or when they could not be read. */
  commits: { partition: number; offset: bigint }[] | null;
}

export function isWorse(severity: Severity, than: Severity): boolean {
  return SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(than);
}

export function isCertain(losses: readonly AlertLoss[]): boolean {
  return losses.some((loss) => loss.certainty === 'certain');
}

export function isPossibleLoss({ kind, losses }: Alert): boolean {
  return kind === 'data-lost' && !isCertain(losses);
}

export function hasPresentCause({ causeSeenAt, updatedAt }: Alert): boolean {
  return causeSeenAt === updatedAt;
}

/** The worst first, then one that pages, then the nearest deadline. */
export function compareAlerts(a: Alert, b: Alert): number {
  return (
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
    Number(b.pages) - Number(a.pages) ||
    (a.deadlineAt ?? Number.MAX_SAFE_INTEGER) - (b.deadlineAt ?? Number.MAX_SAFE_INTEGER) ||
    (a.id < b.id ? -1 : 1)
  );
}

export function withoutTracking(tracked: TrackedAlert): Alert {
  const { key, exemption, callsRoll, pageRevision, toldDeadlineAt, doubted, lost, seenPartitions, ...rest } =
    tracked;
  const { recovering, blindness, causeKinds, notices, ...alert } = rest;
  return alert;
}
