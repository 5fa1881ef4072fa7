import {
  type Alert,
  type Delivery,
  QUIET_REASONS,
  type Retirement,
  type Silence,
  silenceState,
  type TimelineEntry,
} from '@tideline/core';
import type { ApiAlert, ApiAlertPeriod, ApiTimelineEntry } from '../shapes/alert';
import type { ApiRetirement, ApiSilence } from '../shapes/decision';
import type { ApiChannel, ApiDelivery } from '../shapes/delivery';
import { presentRemedy, presentRetentionCut } from './advice';
import { presentCommits, toInstant } from './units';

export function presentAlert(alert: Alert): ApiAlert {
  const { acknowledgement } = alert;
  return {
    id: alert.id,
    cluster: alert.cluster,
    group: alert.group,
    topic: alert.topic,
    kind: alert.kind,
    severity: alert.severity,
    peakSeverity: alert.peakSeverity,
    state: alert.state,
    summary: alert.summary,
    volume: alert.volume,
    activeAt: toInstant(alert.activeAt),
    firedAt: toInstant(alert.firedAt),
    updatedAt: toInstant(alert.updatedAt),
    resolvedAt: toInstant(alert.resolvedAt),
    resolution: alert.resolution,
    ending: alert.ending,
    deadlineAt: toInstant(alert.deadlineAt),
    expectedAt: toInstant(alert.expectedAt),
    limit: alert.limit,
    activity: alert.activity,
    lag: alert.lag,
    pages: alert.pages,
    quietReason: alert.quietReason,
    quietExplanation: alert.quietReason && QUIET_REASONS[alert.quietReason],
    idleReaders: alert.idleReaders.map((idle) => ({ ...idle, deadlineAt: toInstant(idle.deadlineAt) })),
    dormant: alert.dormant,
    rule: alert.rule,
    labels: alert.labels,
    runbookUrl: alert.runbookUrl,
    remedy: presentRemedy(alert.remedy),
    cuts: alert.cuts.map(presentRetentionCut),
    lossIds: alert.losses.map((loss) => loss.id),
    acknowledgement: acknowledgement && {
      author: acknowledgement.author,
      note: acknowledgement.note,
      at: toInstant(acknowledgement.at),
    },
    silenceId: alert.silenceId,
  };
}

export function presentAlertPeriod(alert: Alert): ApiAlertPeriod {
  const { id, group, topic, kind, peakSeverity: severity } = alert;
  return {
    id,
    group,
    topic,
    kind,
    severity,
    from: toInstant(alert.activeAt),
    to: toInstant(alert.resolvedAt),
  };
}

export function presentTimelineEntry({
  at,
  type,
  message,
  severity,
  commits,
}: TimelineEntry): ApiTimelineEntry {
  return { at: toInstant(at), type, message, severity, commits: commits && presentCommits(commits) };
}

export function presentRetirement({ id, match, author, reason, createdAt }: Retirement): ApiRetirement {
  return { id, match, author, reason, createdAt: toInstant(createdAt) };
}

export function presentSilence(silence: Silence, now: number): ApiSilence {
  return {
    ...presentRetirement(silence),
    state: silenceState(silence, now),
    kind: silence.kind,
    plannedWork: silence.plannedWork,
    startsAt: toInstant(silence.startsAt),
    endsAt: toInstant(silence.endsAt),
    expiredAt: toInstant(silence.expiredAt),
    expiredBy: silence.expiredBy,
  };
}

export function presentDelivery(delivery: Delivery): ApiDelivery {
  return {
    ...delivery,
    createdAt: toInstant(delivery.createdAt),
    lastAttemptAt: toInstant(delivery.lastAttemptAt),
    nextAttemptAt: toInstant(delivery.nextAttemptAt),
  };
}

export function presentChannel(
  channel: Omit<ApiChannel, 'lastDeliveredAt'> & { lastDeliveredAt: number | null },
): ApiChannel {
  const { name, type, pager, pending, error } = channel;
  return { name, type, pager, pending, lastDeliveredAt: toInstant(channel.lastDeliveredAt), error };
}
