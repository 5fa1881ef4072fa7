import { interpolate } from '../math/numbers';
import { type Column, interpolateFrom, lastRowAtMost, type Rows, rowCount } from '../math/rows';
import type { Limit } from '../model/snapshot';
import { DAY } from '../text/duration';
import type { Limits } from './disk-cost';
import type { TrafficModel } from './traffic-model';

export interface StopPlan {
  traffic: TrafficModel;
  stopsAt: number;
  resumesAt: number;
  /** The group's lag when it stops. */
  lagAgeMs: number;
  unreadBytes: number;
  readBytesPerMs: number;
  /** The busiest partition's share of the topic's bytes: a size limit applies to each partition. */
  busiestShare: number;
  limits: Limits;
}

export interface StopRun {
  lossAt: number | null;
  limit: Limit | null;
  backlogBytes: number;
  caughtUpAt: number | null;
  /** The limits under which nothing would have been lost. */
  worst: Limits;
}

const TIME: Column = { width: 2, offset: 0 };
const BYTES: Column = { width: 2, offset: 1 };
const STEPS_PER_STOP = 240;
const LONGEST_CATCH_UP_MS = 60 * DAY;
/** Steps lengthen through the catch-up, so that a long one after a short stop stays quick to compute. */
const STEP_GROWTH = 1.01;

/** Plays the stop and the catch-up. Lag can go on growing after the group returns, if traffic peaks then. */
export function runStop(plan: StopPlan): StopRun {
  const { traffic, stopsAt, resumesAt, limits } = plan;
  const firstUnreadAt = stopsAt - plan.lagAgeMs;
  const written: Rows = [firstUnreadAt, 0, stopsAt, plan.unreadBytes];
  const run: StopRun = {
    lossAt: null,
    limit: null,
    backlogBytes: 0,
    caughtUpAt: null,
    worst: { timeMs: 0, sizeBytes: 0 },
  };
  let stepMs = Math.max(1, Math.ceil((resumesAt - stopsAt) / STEPS_PER_STOP));
  let read = 0;
  let total = plan.unreadBytes;
  let before: Limits = { timeMs: plan.lagAgeMs, sizeBytes: total * plan.busiestShare };

  for (let at = stopsAt; at < resumesAt + LONGEST_CATCH_UP_MS; ) {
    const stopped = at < resumesAt;
    const next = stopped ? Math.min(at + stepMs, resumesAt) : at + stepMs;
    const unreadBefore = total - read;
    total += traffic.bytesBetween(at, next);
    if (stopped) run.backlogBytes = total;
    else read += plan.readBytesPerMs * (next - at);
    if (!stopped && read >= total) {
      run.caughtUpAt = Math.ceil(interpolate(0, unreadBefore, at, total - read, next));
      break;
    }
    written.push(next, total);
    const oldestUnreadAt = stopped ? firstUnreadAt : writtenAt(written, read);
    const behind: Limits = { timeMs: next - oldestUnreadAt, sizeBytes: (total - read) * plan.busiestShare };
    noteLoss(run, limits, { at, next, before, behind });
    // A reader that is no faster than the writers never recovers, and no raise would be enough for it.
    if (stopped || plan.readBytesPerMs > traffic.meanBytesPerMs) {
      run.worst = {
        timeMs: Math.max(run.worst.timeMs, behind.timeMs),
        sizeBytes: Math.max(run.worst.sizeBytes, behind.sizeBytes),
      };
    }
    before = behind;
    at = next;
    if (!stopped) stepMs *= STEP_GROWTH;
  }
  return run;
}

function writtenAt(written: Rows, bytes: number): number {
  const row = Math.min(lastRowAtMost(written, BYTES, bytes), rowCount(written, BYTES) - 2);
  return interpolateFrom(written, BYTES, TIME, row, bytes);
}

function noteLoss(
  run: StopRun,
  limits: Limits,
  step: { at: number; next: number; before: Limits; behind: Limits },
): void {
  const { at, next, before, behind } = step;
  for (const [limit, figure] of [
    ['retention.ms', 'timeMs'],
    ['retention.bytes', 'sizeBytes'],
  ] as const) {
    if (behind[figure] < limits[figure] || behind[figure] === 0) continue;
    const crossedAt = Math.round(
      Math.max(at, interpolate(limits[figure], before[figure], at, behind[figure], next)),
    );
    if (crossedAt < (run.lossAt ?? Infinity)) {
      run.lossAt = crossedAt;
      run.limit = limit;
    }
  }
}
