import type { ClusterAssessment, ReaderNotice } from '../model/assessment';
import type { AppliedRule, SubscriptionAssessment } from '../model/subscription';
import type {
  AlertDetails,
  AlertLoss,
  AlertSubject,
  Blindness,
  Resolution,
  Severity,
  TimelineEntry,
  TrackedAlert,
} from './alert';
import type { AlertKind } from './kinds';
import type { Paging } from './paging';
import type { AlertPolicy } from './settings';

/** What one poll says about one condition. An open alert with no observation stays as it is. */
export type Observation = Active | Held | Cleared | Settled;

interface Observed {
  key: string;
  commits: TimelineEntry['commits'];
}

export interface Active extends Observed {
  state: 'active';
  subject: AlertSubject;
  paging: Paging;
  severity: Severity;
  /** Whether an alert that became active at this time has been pending long enough. */
  mayFire(activeAt: number): boolean;
  details: AlertDetails;
  /** Worse in a way that the severity does not show, and what that calls for. */
  worse?: 'page' | 'message' | undefined;
  /** For a loss: what is left is not about to go. */
  recovering?: boolean;
  /** Some of what is unread can go without a loss record. */
  doubted?: boolean;
  troubledPartitions?: number[];
  losses?: AlertLoss[];
  lost?: TrackedAlert['lost'];
  blindness?: Blindness;
  covers?: AlertKind[];
  stalledSince?: number | undefined;
  /** The key of another stage's alert, which turns into this one. */
  continues?: string;
}

/** Neither in danger nor known to be out of it. */
export interface Held extends Observed {
  state: 'held';
  recovering: boolean;
  details: Partial<AlertDetails>;
}

export interface Cleared extends Observed {
  state: 'cleared';
  resolution: Resolution;
  ending?: string;
}

/** The danger behind a loss is over, so only an acknowledgement is missing. */
export interface Settled extends Observed {
  state: 'settled';
}

export const NO_DETAILS: AlertDetails = {
  summary: '',
  deadlineAt: null,
  expectedAt: null,
  limit: null,
  activity: null,
  lag: null,
  lagAgeMs: null,
  remedy: null,
  cuts: [],
  undoCommand: null,
  rule: null,
  labels: {},
  runbookUrl: null,
  dormant: false,
};

type Described = Pick<SubscriptionAssessment, 'labels' | 'dormant'> & {
  rule: Pick<AppliedRule, 'name' | 'runbookUrl'>;
};

export function subscriptionDetails({ rule, labels, dormant }: Described): Partial<AlertDetails> {
  return { rule: rule.name, labels, runbookUrl: rule.runbookUrl, dormant };
}

export function subscriptionSubject(cluster: string, names: { group: string; topic: string }): AlertSubject {
  return { cluster, group: names.group, topic: names.topic, volume: null };
}

/** A topic's name holds no space, so the key is unambiguous whatever the group is called. */
export function readerKey({ group, topic }: Pick<AlertSubject, 'group' | 'topic'>): string {
  return `${topic} ${group}`;
}

/** A subscription can have one open alert for each concern. */
export function subscriptionKey(concern: string, names: Pick<AlertSubject, 'group' | 'topic'>): string {
  return `${concern} ${readerKey(names)}`;
}

export function commitsOf(subscription: SubscriptionAssessment): TimelineEntry['commits'] {
  const commits = subscription.partitions.flatMap(({ partition, committed }) =>
    committed === null ? [] : [{ partition, offset: committed }],
  );
  return commits.length > 0 ? commits : null;
}

const DELAY_SHARE = 0.1;

/**
 * A wait takes at most a tenth of the time that is left. It ends at the last poll within it, not at the
 * first one after it, which with a short window could be the one after the loss.
 */
export function hasWaited(
  waitedMs: number,
  longestMs: number,
  timeLeftMs: number | null,
  { pollIntervalMs }: Pick<AlertPolicy, 'pollIntervalMs'>,
): boolean {
  const clockWentBack = waitedMs < 0;
  return (
    clockWentBack || waitedMs + pollIntervalMs > Math.min(longestMs, (timeLeftMs ?? Infinity) * DELAY_SHARE)
  );
}

/** Deadlines by size move a little with every poll. */
const LEAST_CHANGE_POLLS = 10;

/** Whoever put it off had twice the time that there now is. */
export function cameMuchCloser(
  open: TrackedAlert,
  deadlineAt: number | null,
  now: number,
  policy: AlertPolicy,
): boolean {
  if (!open.pages || open.toldDeadlineAt === null || deadlineAt === null) return false;
  const [toldMs, leftMs] = [open.toldDeadlineAt - now, Math.max(0, deadlineAt - now)];
  return leftMs < toldMs / 2 && toldMs - leftMs > LEAST_CHANGE_POLLS * policy.pollIntervalMs;
}

/** Each has a key of its own, so that one which is still to be delivered cannot swallow the next. */
export function observeNotice(
  { cluster, sampledAt }: ClusterAssessment,
  { kind, group, topic, message, commits, labels = {}, undoCommand }: ReaderNotice,
  paging: Paging,
): Observation {
  return {
    key: `${kind} ${sampledAt} ${topic} ${group}`,
    commits,
    state: 'active',
    subject: { cluster, group, topic, volume: null },
    paging,
    severity: 'warning',
    mayFire: () => true,
    details: { ...NO_DETAILS, summary: message, labels, undoCommand: undoCommand ?? null },
  };
}
