import type { Delivery } from '@tideline/core';
import type { AlertRecord } from '@tideline/store';

/**
 * Whether an alert paged when a message about it was written. A message's body is dropped once it is sent, so
 * this is known for each channel's latest message, and read from the timeline for the rest. Null if in doubt.
 */
export function wasPage(
  { reason, createdAt }: Pick<Delivery, 'reason' | 'createdAt'>,
  { alert, notices, timeline }: Pick<AlertRecord, 'alert' | 'notices' | 'timeline'>,
): boolean | null {
  if (reason !== 'firing' && reason !== 'reminder') return false;
  const notice = notices.find(({ at }) => Math.floor(at) === createdAt);
  if (notice) return notice.pages;
  // An alert that begins to page has got worse.
  if (alert.pages && createdAt >= Math.floor(alert.worsenedAt)) return true;
  if (timeline.some(({ type, at }) => type === 'silence-broken' && at <= createdAt)) return null;
  if (alert.quietReason === 'dormant' || alert.quietReason === 'named') return false;

  const steps = timeline.filter(({ type }) => ['fired', 'escalated', 'eased', 'lost'].includes(type));
  const severity = steps.findLast(({ at }) => at <= createdAt)?.severity;
  if (severity === 'warning') return false;
  // These can be critical without being urgent.
  if (alert.volume || alert.kind === 'commits-expiring') return null;
  // Critical twice in a row may be a dormant reader that came alive, and paged only then.
  const next = steps.find(({ at }) => at > createdAt);
  return severity === 'critical' && !alert.dormant && next?.severity !== 'critical' ? true : null;
}
