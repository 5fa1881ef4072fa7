import { formatInstant } from '../../text/duration';
import { printable } from '../../text/printable';
import { type Alert, isNotice, isPossibleLoss, type Resolution, type Severity } from '../alert';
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

const LONGEST_NAME = 100;

/** Group names have no limit of their own, and one must not push the deadline out of a title. */
export function shortName(name: string): string {
  const characters = Array.from(printable(name));
  return characters.length > LONGEST_NAME
    ? `${characters.slice(0, LONGEST_NAME - 1).join('')}…`
    : characters.join('');
}

function wordFor(alert: Alert): string {
  if (isNotice(alert)) return alert.kind === 'reader-gone' ? 'Deleted with unread records' : 'Not guarded';
  if (alert.resolution) return RESOLUTION_WORDS[alert.resolution];
  return isPossibleLoss(alert) ? 'Possible loss' : SEVERITY_WORDS[alert.severity];
}

/** What an alert is about, in a few words. */
export function subjectOf({ kind, group, topic, volume }: Alert): string {
  if (volume) return `${shortName(volume.path)} on broker ${volume.broker}`;
  if (group === null) return topic === null ? 'Tideline is blind' : `readers of ${topic}`;
  return `${kind === 'commits-expiring' ? 'commits of ' : ''}${shortName(group)} on ${topic}`;
}

function outlookOf({ kind, deadlineAt, resolution }: Alert): string {
  if (resolution) return '';
  if (deadlineAt === null && kind === 'commits-expiring') return ' are gone';
  if (deadlineAt === null) return kind === 'volume-filling' ? ' is nearly full' : '';
  const at = formatInstant(deadlineAt);
  if (kind === 'volume-filling') return ` will be full by ${at}`;
  if (kind === 'commits-expiring') return ` expire by ${at}`;
  return ` can lose ${kind === 'data-lost' ? 'more' : 'data'} from ${at}`;
}

/** One alert in one line. */
export function headlineOf(alert: Alert): string {
  const subject =
    alert.resolution && alert.kind === 'blind' ? 'Tideline sees the cluster again' : subjectOf(alert);
  return `${wordFor(alert)}: ${subject}${outlookOf(alert)}`;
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
