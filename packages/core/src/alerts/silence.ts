import { type Matcher, matches } from '../model/labels';
import type { Acknowledgement, Alert } from './alert';
import { type AlertKind, isNotice } from './kinds';

export interface Silence {
  id: string;
  match: Matcher;
  /** Null mutes every kind. */
  kind: AlertKind | null;
  /** Breaks, and pages, for an alert whose deadline comes before the silence's end. */
  plannedWork: boolean;
  author: string;
  reason: string;
  startsAt: number;
  endsAt: number;
  createdAt: number;
  /** Set when a person ended it early. */
  expiredAt: number | null;
  expiredBy: string | null;
}

/** What people have decided, as evaluation needs it. */
export interface AlertDecisions {
  silences: readonly Silence[];
  acknowledgements: readonly Acknowledgement[];
}

export type SilenceState = 'scheduled' | 'active' | 'ended';

export function silenceState(silence: Silence, now: number): SilenceState {
  if (silence.expiredAt !== null || now >= silence.endsAt) return 'ended';
  return now < silence.startsAt ? 'scheduled' : 'active';
}

/**
 * One for a risk that is not for planned work promises to hold even if data is lost. One for a stall says nothing
 * of deadlines, and so covers none. A notice is news to whoever planned work.
 */
export function coversKind(silence: Pick<Silence, 'kind' | 'plannedWork'>, kind: AlertKind): boolean {
  if (silence.kind === null) return !(silence.plannedWork && isNotice({ kind }));
  if (silence.kind === kind) return true;
  return !silence.plannedWork && silence.kind === 'retention-risk' && kind === 'data-lost';
}

/** Whoever silenced old lag saw a reader that was still reading. */
function hasStalledSince({ stalledSince }: Alert, { kind, createdAt }: Silence): boolean {
  return kind === 'lag-age' && (stalledSince ?? -Infinity) > createdAt;
}

/** The silences in force that match an alert, less those that it has already broken. */
export function matchingSilences(alert: Alert, silences: readonly Silence[], now: number): Silence[] {
  return silences.filter(
    (silence) =>
      silenceState(silence, now) === 'active' &&
      coversKind(silence, alert.kind) &&
      !hasStalledSince(alert, silence) &&
      !alert.brokenSilenceIds.includes(silence.id) &&
      matches(silence.match, alert),
  );
}

/**
 * Planned work was planned to end before anything is lost. A loss from before the plan is no news. A page must
 * be out two polls before the deadline, so a silence that ends any later is too long.
 */
export function breaksSilence(
  alert: Alert,
  silence: Pick<Silence, 'plannedWork' | 'createdAt' | 'endsAt'>,
  pollIntervalMs = 0,
): boolean {
  if (!silence.plannedWork) return false;
  if (alert.kind === 'data-lost') return alert.worsenedAt >= silence.createdAt;
  return alert.deadlineAt !== null && alert.deadlineAt < silence.endsAt + 2 * pollIntervalMs;
}

export function mutingSilence(alert: Alert, silences: readonly Silence[], now: number): Silence | null {
  return matchingSilences(alert, silences, now).find((silence) => !breaksSilence(alert, silence)) ?? null;
}
