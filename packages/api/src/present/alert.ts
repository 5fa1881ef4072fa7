import {
  type Alert,
  type Delivery,
  ownerOf,
  QUIET_REASONS,
  type Retirement,
  type Silence,
  silenceState,
  type Team,
  type TimelineEntry,
} from '@tideline/core';
import type { ApiAlert, ApiAlertPeriod, ApiTimelineEntry } from '../shapes/alert';
import * as shapes from '../shapes/alert';
import type { ApiRetirement, ApiSilence } from '../shapes/decision';
import type { ApiChannel, ApiDelivery } from '../shapes/delivery';
import { presentRemedy, presentRetentionCut } from './advice';
import { shaped } from './shaped';
import { presentCommits, toInstant } from './units';

export function presentAlert(alert: Alert, teams: readonly Team[]): ApiAlert {
  const { acknowledgement } = alert;
  return shaped(shapes.alert, {
    ...alert,
    team: ownerOf(teams, alert),
    activeAt: toInstant(alert.activeAt),
    firedAt: toInstant(alert.firedAt),
    changedKindAt: toInstant(alert.changedKindAt),
    updatedAt: toInstant(alert.updatedAt),
    causeSeenAt: toInstant(alert.causeSeenAt),
    resolvedAt: toInstant(alert.resolvedAt),
    deadlineAt: toInstant(alert.deadlineAt),
    expectedAt: toInstant(alert.expectedAt),
    quietExplanation: alert.quietReason && QUIET_REASONS[alert.quietReason],
    idleReaders: alert.idleReaders.map((idle) => ({ ...idle, deadlineAt: toInstant(idle.deadlineAt) })),
    remedy: presentRemedy(alert.remedy),
    cuts: alert.cuts.map(presentRetentionCut),
    lossIds: alert.losses.map((loss) => loss.id),
    acknowledgement: acknowledgement && {
      author: acknowledgement.author,
      note: acknowledgement.note,
      at: toInstant(acknowledgement.at),
    },
  });
}

export function presentAlertPeriod(alert: Alert): ApiAlertPeriod {
  const period = { from: toInstant(alert.activeAt), to: toInstant(alert.resolvedAt) };
  return shaped(shapes.alertPeriod, { ...alert, ...period, severity: alert.peakSeverity });
}

export function presentTimelineEntry(entry: TimelineEntry): ApiTimelineEntry {
  const { at, type, message, severity, commits } = entry;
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
