import type { LossCause, LossIncident, LossRange, ReportedLoss } from '../../model/loss';
import { formatCount } from '../../text/count';
import { formatInstant } from '../../text/duration';
import { type AlertDetails, type AlertLoss, isCertain, isPossibleLoss, type TrackedAlert } from '../alert';
import { readerOnTopic } from '../message/names';
import {
  type Active,
  cameMuchCloser,
  NO_DETAILS,
  type Observation,
  subscriptionKey,
  subscriptionSubject,
} from '../observation';
import { decidePaging, type ReaderFacts } from '../paging';
import type { AlertPolicy } from '../settings';
import type { Kind } from './kind';
import { hasNewTrouble, type RiskReading, readRisk, troubledPartitionsOf } from './retention-risk';

export const dataLost: Kind = {
  label: 'Data lost',
  about: 'subscription',
  observe: ({ losses, subscriptions, open, policy }) => [
    ...Array.from(losses, ([key, incidents]) => {
      const context = subscriptions.get(key);
      return observeLoss(incidents, context ? readRisk(context, policy) : null, open.get(key), policy);
    }),
    ...Array.from(open, ([key, alert]) => {
      const context = subscriptions.get(key);
      if (alert.kind !== 'data-lost' || losses.has(key) || !context || context.subscription.retired)
        return null;
      return observeAftermath(readRisk(context, policy), alert, policy);
    }),
  ],
  word: (alert) => (!alert.resolution && isPossibleLoss(alert) ? 'Possible loss' : null),
  subject: readerOnTopic,
  outlook: (deadline) => deadline && `can lose more from ${deadline}`,
  deadlineLabel: 'Next loss',
};

/** An incident that only closes says nothing new, and its alert may have ended by then. */
export function isNews({ markersOnly, updatedAt, closedAt }: LossIncident): boolean {
  return !markersOnly && (closedAt === null || closedAt === updatedAt);
}

/** For incidents of one subscription that opened or grew. The reading is null if it is gone. */
export function observeLoss(
  incidents: readonly [ReportedLoss, ...ReportedLoss[]],
  reading: RiskReading | null,
  open: TrackedAlert | undefined,
  policy: AlertPolicy,
): Active {
  const latest = incidents.at(-1) ?? incidents[0];
  const before = open?.losses ?? [];
  const losses = [
    ...new Map([...before, ...incidents.map(toAlertLoss)].map((loss) => [loss.id, loss])).values(),
  ];
  const known = partitionsToldOf(open, incidents);
  const partitions = [
    ...new Set([...known, ...incidents.flatMap(({ ranges }) => ranges.map(({ partition }) => partition))]),
  ];
  const lost = { summary: describeLoss(latest, losses), partitions };
  const certain = incidents.some(({ certainty, atFirstSight }) => certainty === 'certain' && !atFirstSight);
  const reader = reading?.facts ?? lastKnownReader(latest, open);
  const active = lossAlert({ subject: latest, losses, lost, certain, reader }, reading, open, policy);

  const isMore = partitions.length > known.length || losses.length > before.length;
  const wasPutAside = Boolean(open?.acknowledgement) && (isMore || open?.recovering === true);
  if (certain && (!isCertain(before) || wasPutAside)) active.worse = 'page';
  else if (isMore || wasPutAside) active.worse ??= 'message';
  active.commits ??= latest.commitsBefore;
  return active;
}

/** An alert that was stored in format 1 did not keep them, so they are those found by its last poll. */
function partitionsToldOf(open: TrackedAlert | undefined, incidents: readonly LossIncident[]): number[] {
  if (open?.kind !== 'data-lost') return [];
  if (open.lost?.partitions.length) return open.lost.partitions;
  const earlier = incidents
    .flatMap(({ ranges }) => ranges)
    .filter(({ detectedAt }) => detectedAt <= open.updatedAt);
  return [...new Set(earlier.map(({ partition }) => partition))];
}

function lastKnownReader({ lastKnown }: ReportedLoss, open: TrackedAlert | undefined): ReaderFacts {
  const standing = lastKnown?.standing ?? 'alive';
  return { standing, doubt: null, rule: { pageDormant: open?.exemption === null } };
}

/**
 * For a loss that did not change in this poll. It stands for the subscription all the way back to safety, so
 * that the way back opens no warning that would then be called recovered.
 */
export function observeAftermath(reading: RiskReading, open: TrackedAlert, policy: AlertPolicy): Observation {
  const { facts } = reading;
  const observed = { key: open.key, commits: reading.commits() };
  if (facts.status === 'ok' || facts.status === 'recovering') return { ...observed, state: 'settled' };
  if (facts.status === 'unknown')
    return { ...observed, state: 'held', recovering: open.recovering, details: {} };
  const lost = open.lost ?? { summary: open.summary, partitions: [] };
  const subject = { ...facts, cluster: reading.cluster };
  return lossAlert(
    { subject, losses: open.losses, lost, certain: false, reader: facts },
    reading,
    open,
    policy,
  );
}

interface Loss {
  subject: Pick<LossIncident, 'cluster' | 'group' | 'topic'>;
  losses: AlertLoss[];
  lost: NonNullable<TrackedAlert['lost']>;
  /** This poll found a certain loss of records that Tideline was guarding. */
  certain: boolean;
  reader: ReaderFacts;
}

function lossAlert(
  loss: Loss,
  reading: RiskReading | null,
  open: TrackedAlert | undefined,
  policy: AlertPolicy,
): Active {
  const { subject, losses, lost, certain, reader } = loss;
  const risk = reading?.facts.risk;
  const details =
    reading && afterLoss(reading.details(), lost.summary, risk === 'critical' || risk === 'warning');
  // A possible loss is no reason to page, but it must not take a critical risk off the pager.
  const urgent = risk === 'critical' || open?.exemption === null;
  const inDoubt = open?.exemption === 'markers';
  const hasRelapsed =
    open &&
    reading &&
    risk === 'critical' &&
    (open.recovering ||
      hasNewTrouble(open, reading) ||
      cameMuchCloser(open, details?.deadlineAt ?? null, reading.now, policy));
  return {
    key: subscriptionKey('data', subject),
    commits: reading?.commits() ?? null,
    state: 'active',
    subject: subscriptionSubject(subject.cluster, subject),
    paging: decidePaging({ kind: 'data-lost', reader, urgent, loss: { certain, inDoubt } }),
    severity: 'lost',
    mayFire: () => true,
    worse: hasRelapsed && open.kind === 'data-lost' ? 'page' : undefined,
    recovering: risk === 'unknown' ? (open?.recovering ?? false) : risk !== 'critical',
    troubledPartitions: reading ? troubledPartitionsOf(reading) : [],
    losses,
    lost,
    details: details ?? {
      ...NO_DETAILS,
      ...(open && { rule: open.rule, labels: open.labels, runbookUrl: open.runbookUrl }),
      dormant: reader.standing === 'dormant',
      summary: lost.summary,
    },
  };
}

/** A deadline and a remedy are of use only while something is left to save. */
function afterLoss(details: AlertDetails, lossSummary: string, isAtRisk: boolean): AlertDetails {
  const hasUnread = details.lag !== null && details.lag !== '0';
  if (hasUnread && isAtRisk) return { ...details, summary: `${lossSummary} ${details.summary}` };
  const remedy = hasUnread ? details.remedy : null;
  return { ...details, summary: lossSummary, deadlineAt: null, expectedAt: null, remedy };
}

function toAlertLoss({ id, ranges, certainty }: LossIncident): AlertLoss {
  return { id, certainty, offsets: offsetsIn(ranges).toString() };
}

const CAUSES: Record<LossCause, string> = {
  'retention.ms': 'deleted by retention.ms',
  'retention.bytes': 'deleted by retention.bytes',
  'records-deleted': 'deleted before any retention limit was reached',
  'topic-deleted': 'deleted with the topic',
  'skipped-by-reset': 'skipped by an offset reset',
  unknown: 'deleted for an unknown reason',
};

function describeLoss(incident: LossIncident, losses: readonly AlertLoss[]): string {
  const total = losses.reduce((sum, loss) => sum + BigInt(loss.offsets), 0n);
  // Of the latest incident alone: an alert remembers only the totals of earlier ones.
  const doubted = isCertain(losses) ? incident.ranges.filter((range) => range.certainty === 'possible') : [];
  const asserted =
    incident.certainty === 'certain'
      ? incident.ranges.filter((range) => !doubted.includes(range))
      : incident.ranges;
  const amount = formatCount(total - offsetsIn(doubted), 'unread record');
  const verb = isCertain(losses) ? 'lost' : 'may have lost';
  const when =
    losses.length > 1
      ? `in ${losses.length} incidents, the latest found at ${formatInstant(incident.openedAt)}`
      : `found at ${formatInstant(incident.openedAt)}`;
  const more =
    doubted.length > 0
      ? ` It may have lost ${offsetsIn(doubted).toLocaleString('en-US')} more, if they were ${causesOf(doubted)}.`
      : '';
  return `Group ${incident.group} ${verb} ${amount} of topic ${incident.topic}, ${when}: ${causesOf(asserted)}.${more}`;
}

function offsetsIn(ranges: readonly LossRange[]): bigint {
  return ranges.reduce((sum, { from, to }) => sum + to - from, 0n);
}

function causesOf(ranges: readonly LossRange[]): string {
  return [...new Set(ranges.map((range) => CAUSES[range.cause]))].join(', then ');
}
