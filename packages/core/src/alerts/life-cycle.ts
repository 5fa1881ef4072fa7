import type { Cause } from '../model/cause';
import { isWorse, type Resolution, type TimelineEntryType, type TrackedAlert } from './alert';
import { type AlertKind, KINDS } from './kinds';
import type { Active, Observation } from './observation';
import { mayReachPager, pagesForBrokenSilence } from './paging';

/** Adds an entry to the timeline of the alert that is being changed. */
export type Note = (type: TimelineEntryType, message: string) => void;

export function newAlert(id: string, observation: Active, now: number): TrackedAlert {
  const { key, subject, details, paging, severity } = observation;
  return {
    id,
    key,
    ...subject,
    ...details,
    ...paging,
    severity,
    peakSeverity: severity,
    state: 'pending',
    activeAt: now,
    firedAt: null,
    changedKindAt: null,
    worsenedAt: now,
    updatedAt: now,
    resolvedAt: null,
    resolution: null,
    ending: null,
    cause: null,
    causeSeenAt: null,
    causeKinds: [],
    covers: [],
    stalledSince: null,
    revision: 0,
    pageRevision: 0,
    pages: false,
    quietReason: null,
    idleReaders: [],
    toldDeadlineAt: null,
    doubted: false,
    seenPartitions: [],
    lost: null,
    losses: [],
    acknowledgement: null,
    silenceId: null,
    brokenSilenceIds: [],
    recovering: false,
    blindness: null,
    notices: [],
  };
}

/** Moves an alert along pending, firing and resolved. Changes it in place. */
export function advance(alert: TrackedAlert, observation: Observation, now: number, note: Note): void {
  if (observation.state === 'active') {
    activate(alert, observation, now, note);
  } else if (observation.state === 'cleared') {
    resolve(alert, observation.resolution, now, note, observation.ending);
  } else if (observation.state === 'settled') {
    // Frees the subscription's key, so that a loss nobody has acknowledged cannot hide a new danger.
    const over = { remedy: null, activity: null, lag: null, deadlineAt: null, expectedAt: null };
    Object.assign(alert, over, { key: settledKey(alert), summary: alert.lost?.summary ?? alert.summary });
  } else if (observation.recovering && alert.state === 'pending') {
    resolve(alert, 'recovered', now, note);
  } else {
    Object.assign(alert, observation.details, { recovering: observation.recovering });
    if (Object.keys(observation.details).length > 0) alert.updatedAt = now;
  }
}

/** Each kind of cause is on the timeline once, however often a reader swings between them. */
export function noteCause(alert: TrackedAlert, cause: Cause, now: number, note: Note): void {
  Object.assign(alert, { cause, causeSeenAt: now, updatedAt: now });
  if (alert.causeKinds.includes(cause.kind)) return;
  alert.causeKinds = [...alert.causeKinds, cause.kind];
  note('cause', cause.summary);
}

function settledKey(alert: TrackedAlert): string {
  return `settled ${alert.id}`;
}

/** A loss whose danger is over. */
export function isSettled(alert: TrackedAlert): boolean {
  return alert.key === settledKey(alert);
}

export function closeAcknowledgedLoss(alert: TrackedAlert, now: number, note: Note): void {
  if (alert.state !== 'resolved' && isSettled(alert) && alert.acknowledgement)
    resolve(alert, 'acknowledged', now, note);
}

/** Ends an acknowledgement, and calls for a message: with `page`, on pagers too. */
export function worsen(alert: TrackedAlert, now: number, callsFor: 'page' | 'message'): void {
  alert.revision += 1;
  alert.worsenedAt = now;
  alert.toldDeadlineAt = alert.deadlineAt;
  alert.acknowledgement = null;
  if (callsFor === 'page' && alert.pages && mayReachPager(alert)) alert.pageRevision = alert.revision;
}

function activate(alert: TrackedAlert, observation: Active, now: number, note: Note): void {
  const { severity, details, paging } = observation;
  const { severity: before, pages: paged, exemption: exempted } = alert;
  if (paging.kind !== alert.kind) alert.changedKindAt = now;
  Object.assign(alert, details, paging, {
    severity,
    updatedAt: now,
    recovering: observation.recovering ?? false,
  });
  // The page that named the idle readers stays open until someone deals with it.
  const heldOpen = paging.exemption === 'named' && alert.idleReaders.length > 0 && paged;
  const brokeSilence = alert.brokenSilenceIds.length > 0 && pagesForBrokenSilence(alert);
  alert.pages = paging.exemption === null || brokeSilence || heldOpen;
  alert.doubted ||= observation.doubted ?? false;
  alert.covers = observation.covers ?? [];
  alert.stalledSince = observation.stalledSince ?? null;
  alert.losses = observation.losses ?? [];
  alert.lost = observation.lost ?? null;
  alert.blindness = observation.blindness ?? null;

  if (!alert.acknowledgement || observation.worse || alert.seenPartitions.length === 0)
    alert.seenPartitions = observation.troubledPartitions ?? [];

  const isLoss = alert.kind === 'data-lost';
  if (alert.state === 'pending') {
    alert.peakSeverity = severity;
    if (!observation.mayFire(alert.activeAt)) return;
    Object.assign(alert, { state: 'firing', firedAt: now });
    worsen(alert, now, 'page');
    note(isLoss ? 'lost' : 'fired', details.summary);
    return;
  }
  const beganToPage = alert.pages && (!paged || (exempted !== null && paging.exemption === null));
  // Whoever was paged for the risk is paged again only for a certain loss, which the observation says.
  const bySeverity = isWorse(severity, before) ? (isLoss ? 'message' : 'page') : undefined;
  const callsFor = beganToPage || bySeverity === 'page' ? 'page' : (observation.worse ?? bySeverity);
  if (callsFor) {
    if (isWorse(severity, alert.peakSeverity)) alert.peakSeverity = severity;
    worsen(alert, now, callsFor);
    note(isLoss ? 'lost' : 'escalated', details.summary);
  } else if (isWorse(before, severity) || alert.changedKindAt === now) {
    note('eased', details.summary);
  }
}

const ENDINGS: Partial<Record<Resolution, string>> = {
  acknowledged: 'The loss was acknowledged, and stays on record.',
  retired: 'The subscription was retired.',
  gone: 'It no longer exists, or is no longer watched.',
};

export function usualEnding(kind: AlertKind, resolution: Resolution): string {
  return (
    (resolution === 'recovered' ? KINDS[kind].recovery : ENDINGS[resolution]) ?? 'There is nothing to follow.'
  );
}

export function resolve(
  alert: TrackedAlert,
  resolution: Resolution,
  now: number,
  note: Note,
  ending = usualEnding(alert.kind, resolution),
): void {
  Object.assign(alert, {
    state: 'resolved',
    resolution,
    ending,
    resolvedAt: now,
    updatedAt: now,
    silenceId: null,
  });
  if (resolution === 'retired') alert.quietReason = 'retired';
  note('resolved', ending);
}
