// Release 0.1.0 wrote format 1. These work out what it did not keep, where a default would be wrong.
import {
  type Alert,
  isPossibleLoss,
  type Notification,
  type QuietReason,
  quietByDecision,
  type TrackedAlert,
  usualEnding,
} from '@tideline/core';

function exemptionOf({ pages, dormant, kind }: Alert): QuietReason | null {
  if (pages) return null;
  if (dormant) return 'dormant';
  return kind === 'data-lost' ? 'past-loss' : 'not-urgent';
}

function withReasons<Stored extends Alert>(alert: Stored): Stored {
  const ending = alert.resolution && usualEnding(alert.kind, alert.resolution);
  const reasons: Partial<Alert> = { ending, quietReason: quietByDecision(alert) ?? exemptionOf(alert) };
  return { ...alert, ...reasons };
}

export function alertFromFormat1(alert: TrackedAlert): TrackedAlert {
  return {
    ...withReasons(alert),
    exemption: exemptionOf(alert),
    // A possible loss did not call for a page of its own.
    pageRevision: alert.pages && !isPossibleLoss(alert) ? alert.revision : 0,
    // It kept only the last time that a loss got worse, which is nearer the truth than the time of the risk.
    changedKindAt: alert.kind === 'data-lost' && alert.revision > 1 ? alert.worsenedAt : null,
    toldDeadlineAt: alert.deadlineAt,
  };
}

export function notificationFromFormat1(notification: Notification): Notification {
  return { ...notification, alerts: notification.alerts.map(withReasons) };
}
