import type { Notification } from '@tideline/core';
import type { Queued } from './outbox';

export function isTrigger({ reason }: Notification): boolean {
  return reason === 'firing' || reason === 'reminder';
}

/** A message for people holds only its worst alerts, and one of the rest may page. */
export function isPage(notification: Notification): boolean {
  const { alerts, alertIds } = notification;
  return isTrigger(notification) && (alerts.length < alertIds.length || alerts.some(({ pages }) => pages));
}

function subjectsOf({ channel, alertIds, incidentKey }: Notification): string[] {
  return [...alertIds, ...(incidentKey ? [incidentKey] : [])].map((id) => `${channel} ${id}`);
}

function rankOf({ notification, attempts }: Queued): number {
  return (isPage(notification) ? 0 : 2) + (attempts === 0 ? 0 : 1);
}

/**
 * The messages that may be tried, the most urgent first. A page waits for no other. The rest wait for every message
 * to their channel about one of their alerts that is earlier or under way.
 */
export function inOrderOfSending(oldestFirst: readonly Queued[]): Queued[] {
  const underWay = oldestFirst.filter(({ phase }) => phase === 'sending');
  const taken = new Set(underWay.flatMap(({ notification }) => subjectsOf(notification)));
  const free: Queued[] = [];
  for (const entry of oldestFirst) {
    if (entry.phase === 'finished') continue;
    const subjects = subjectsOf(entry.notification);
    const mayGo = isPage(entry.notification) || !subjects.some((subject) => taken.has(subject));
    if (entry.phase === 'waiting' && mayGo) free.push(entry);
    for (const subject of subjects) taken.add(subject);
  }
  // Retries take turns, so that those that keep failing do not starve a later one.
  return free.sort(
    (a, b) => rankOf(a) - rankOf(b) || (a.attempts === 0 ? 0 : a.nextAttemptAt - b.nextAttemptAt),
  );
}

/** Notes in each earlier trigger what a delivered one has told. Another incident may hold alerts that it does not name. */
export function noteOvertaking(oldestFirst: Iterable<Queued>, delivered: Queued): void {
  const { channel, incidentKey, alertIds } = delivered.notification;
  if (!isTrigger(delivered.notification)) return;
  const told = new Set(alertIds);
  for (const entry of oldestFirst) {
    if (entry === delivered) return;
    const earlier = entry.notification;
    if (isTrigger(earlier) && earlier.channel === channel && earlier.incidentKey === incidentKey)
      entry.untold = (entry.untold ?? earlier.alertIds).filter((id) => !told.has(id));
  }
}
