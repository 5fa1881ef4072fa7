import type { ForecastSettings } from '../model/settings';
import type { Lines } from './lines';

/** What keeps a partition's status from flapping, and tells a nightly batch from a failure. */
export interface Alarm {
  held: 'warning' | 'critical' | null;
  /** The dip under the warning line that is going on. */
  dip: Dip | null;
  /** The last two that ended, newest first. */
  pastDips: (Dip & { endedAt: number })[];
}

interface Dip {
  peakUsed: number;
  turnedCritical: boolean;
}

export interface AlarmInput extends Lines {
  now: number;
  windowMs: number;
  hasLag: boolean;
  headroomMs: number;
  bareHeadroomMs: number;
  retentionUsed: number;
  gaining: boolean;
  /** The group has not shown its pace yet, and there is time to wait for it. */
  settling: boolean;
}

export interface Verdict {
  status: 'critical' | 'warning' | 'unknown' | 'recovering' | 'ok';
  reason: string | null;
}

const CRITICAL_RELEASE = 1.5;
export const WARNING_RELEASE = 1.2;
const ROUTINE_MARGIN = 0.05;
const ALL_WELL: Verdict = { status: 'ok', reason: null };

export function quietAlarm(): Alarm {
  return { held: null, dip: null, pastDips: [] };
}

/** Decides the status, and moves the alarm on. */
export function judge(alarm: Alarm, input: AlarmInput, settings: ForecastSettings): Verdict {
  followDip(alarm, input);
  const held = stillHeld(alarm, input);
  const fresh = freshVerdict(alarm, input, settings);
  const raised = fresh.status === 'critical' || fresh.status === 'warning' ? fresh.status : null;
  if (held && raised !== 'critical' && raised !== held) {
    alarm.held = held;
    const trend = input.gaining ? 'The group is gaining; the' : 'The';
    return { status: held, reason: `${trend} status holds until the time left is well clear of the line.` };
  }
  alarm.held = raised;
  return fresh;
}

/** A window of zero makes lines of zero, which only unread records can be under. */
function isUnder({ headroomMs, hasLag }: AlarmInput, lineMs: number): boolean {
  return headroomMs < lineMs || (headroomMs === 0 && hasLag);
}

/** Judged on bare headroom, as headroom jumps by a segment each time the commit enters the next. */
function isClearOf(
  { bareHeadroomMs, windowMs, hasLag }: AlarmInput,
  lineMs: number,
  factor: number,
): boolean {
  // A high line times its factor could be more than even a group without lag has.
  const releaseMs = Math.min(factor * lineMs, Math.max(lineMs, (lineMs + windowMs) / 2));
  return bareHeadroomMs >= releaseMs && (bareHeadroomMs > 0 || !hasLag);
}

function freshVerdict(alarm: Alarm, input: AlarmInput, settings: ForecastSettings): Verdict {
  if (!isUnder(input, input.warningMs)) return ALL_WELL;
  if (input.gaining) return { status: 'recovering', reason: null };
  if (input.settling) return { status: 'unknown', reason: 'Waiting for the group to show its pace.' };
  if (isUnder(input, input.criticalMs)) return { status: 'critical', reason: null };
  if (!isRoutine(alarm, input, settings)) return { status: 'warning', reason: null };
  return { status: 'ok', reason: 'Routine: the group fell this far behind twice before and caught up.' };
}

function stillHeld({ held }: Alarm, input: AlarmInput): Alarm['held'] {
  if (held === 'critical' && !isClearOf(input, input.criticalMs, CRITICAL_RELEASE)) return 'critical';
  return held && !isClearOf(input, input.warningMs, WARNING_RELEASE) ? 'warning' : null;
}

function followDip(alarm: Alarm, input: AlarmInput): void {
  if (isUnder(input, input.warningMs)) alarm.dip ??= { peakUsed: 0, turnedCritical: false };
  const { dip } = alarm;
  if (!dip) return;
  dip.peakUsed = Math.max(dip.peakUsed, input.retentionUsed);
  dip.turnedCritical ||= isUnder(input, input.criticalMs);
  if (isClearOf(input, input.warningMs, WARNING_RELEASE)) {
    alarm.pastDips = [{ ...dip, endedAt: input.now }, ...alarm.pastDips.slice(0, 1)];
    alarm.dip = null;
  }
}

function isRoutine({ pastDips }: Alarm, input: AlarmInput, settings: ForecastSettings): boolean {
  return (
    pastDips.length === 2 &&
    pastDips.every(
      (dip) =>
        !dip.turnedCritical &&
        input.now - dip.endedAt <= settings.routineMemoryMs &&
        input.retentionUsed < dip.peakUsed + ROUTINE_MARGIN,
    )
  );
}
