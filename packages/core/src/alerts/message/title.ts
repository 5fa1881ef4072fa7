import { formatInstant } from '../../text/duration';
import { shortName } from '../../text/printable';
import type { Alert, Resolution, Severity } from '../alert';
import { KINDS } from '../kinds';
import type { NotificationReason } from '../notification';

const SEVERITY_WORDS: Record<Severity, string> = {
  warning: 'Warning',
  critical: 'Critical',
  lost: 'Data lost',
};

const RESOLUTION_WORDS: Record<Resolution, string> = {
  recovered: 'Resolved',
  mitigated: 'Mitigated',
  ended: 'Ended',
  acknowledged: 'Loss acknowledged',
  retired: 'Retired',
  gone: 'No longer watched',
};

/** What an alert is about, in a few words. */
export function subjectOf(alert: Alert): string {
  return KINDS[alert.kind].subject(alert);
}

/** One alert in one line. */
export function headlineOf(alert: Alert): string {
  const { resolution, deadlineAt } = alert;
  const outlook = KINDS[alert.kind].outlook?.(deadlineAt === null ? null : formatInstant(deadlineAt));
  return `${wordFor(alert)}: ${subjectOf(alert)}${outlook && !resolution ? ` ${outlook}` : ''}`;
}

function wordFor(alert: Alert): string {
  const { kind, resolution, severity } = alert;
  return KINDS[kind].word?.(alert) ?? (resolution ? RESOLUTION_WORDS[resolution] : SEVERITY_WORDS[severity]);
}

/** Takes the alerts worst first. */
export function titleOf(reason: NotificationReason, alerts: readonly Alert[]): string {
  const [worst] = alerts;
  if (!worst) return 'No alerts';
  const prefix = `[${shortName(worst.cluster)}] ${reason === 'reminder' ? 'Still open. ' : ''}`;
  if (reason === 'firing' && alerts.every(({ quietReason }) => quietReason === 'dormant')) {
    const more = alerts.length > 1 ? ` (and ${alerts.length - 1} more)` : '';
    return `${prefix}Dormant, keep or retire. ${headlineOf(worst)}${more}`;
  }
  if (alerts.length === 1) return `${prefix}${headlineOf(worst)}`;
  const groups = new Set(alerts.flatMap(({ group }) => group ?? [])).size;
  const count = `${alerts.length} alerts${groups > 1 ? ` for ${groups} groups` : ''}`;
  if (reason !== 'resolved') return `${prefix}${count}. ${headlineOf(worst)}`;
  const endedAlike = alerts.every(({ resolution }) => resolution === worst.resolution);
  return `${prefix}${endedAlike ? wordFor(worst) : 'Ended'}: ${count}`;
}
