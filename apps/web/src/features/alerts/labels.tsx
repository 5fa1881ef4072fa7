import type { ApiAlert } from '@tideline/api';
import {
  ALERT_KINDS,
  type AlertKind,
  isNotice,
  KINDS,
  type Resolution,
  SEVERITIES,
  type Severity,
} from '@tideline/core';
import type { ReactNode } from 'react';
import { Name, SubscriptionName } from '../../shell/names';
import { StatusBadge } from '../../ui/status';
import type { Tone } from '../../ui/tone';

export function kindLabel(kind: AlertKind): string {
  return KINDS[kind].label;
}

export const KIND_OPTIONS = ALERT_KINDS.map((value) => ({ value, label: kindLabel(value) }));

const RESOLUTION_LABELS: Record<Resolution, string> = {
  recovered: 'Recovered',
  acknowledged: 'Acknowledged',
  mitigated: 'Mitigated, not recovered',
  ended: 'Ended',
  retired: 'Retired',
  gone: 'Subject gone',
};

export function stateLabel({ kind, state, resolution, acknowledgement, silenceId }: ApiAlert): string {
  if (isNotice({ kind })) return 'One-off notice';
  if (state === 'resolved') return resolution ? RESOLUTION_LABELS[resolution] : 'Resolved';
  return [
    state === 'pending' ? 'Pending' : 'Firing',
    acknowledgement && 'acknowledged',
    silenceId && 'silenced',
  ]
    .filter(Boolean)
    .join(', ');
}

/** A risk that turns into a loss keeps its alert, and the loss has a time of its own. */
export function stateSince({ changedKindAt, activeAt }: ApiAlert): string {
  return changedKindAt ?? activeAt;
}

/** Only a recovery is good news. */
export function stateTone({ resolution }: ApiAlert): Tone {
  if (resolution === 'recovered') return 'ok';
  return resolution === 'mitigated' ? 'warning' : 'neutral';
}

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return <StatusBadge status={severity} />;
}

/** An open alert is as bad as it is now; a past one, as it ever got. */
export function shownSeverity(alert: ApiAlert): Severity {
  return alert.state === 'resolved' ? alert.peakSeverity : alert.severity;
}

/** The API lists the newest first, but among open alerts the worst matters most. */
export function worstFirst(alerts: readonly ApiAlert[]): ApiAlert[] {
  return alerts.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
}

export function AlertSubject({ alert: { cluster, group, topic, volume } }: { alert: ApiAlert }): ReactNode {
  if (group !== null && topic !== null) return <SubscriptionName group={group} topic={topic} />;
  return <Name>{volume ? `Broker ${volume.broker} ${volume.path}` : (group ?? topic ?? cluster)}</Name>;
}
