import { LIMITS, toInstant } from '@tideline/api';
import { formatDuration } from '@tideline/core';
import type { TimeRange } from '@tideline/store';
import { ApiError } from '../http/errors';

export function checkedRange({ from, to }: TimeRange, longestMs: number = LIMITS.rangeMs): TimeRange {
  if (to <= from) throw new ApiError('bad-request', 'the end of the time range must come after its start');
  if (to - from > longestMs) {
    throw new ApiError('bad-request', `the time range may be ${formatDuration(longestMs)} at most`);
  }
  return { from, to };
}

/** For figures of the past. A range can reach ahead, for the sake of a forecast on the page that it came from. */
export function rangeUpToNow(range: TimeRange, now: number): TimeRange {
  const { from, to } = checkedRange(range);
  return { from, to: from < now ? Math.min(to, now) : to };
}

export function presentRange({ from, to }: TimeRange): { from: string; to: string } {
  return { from: toInstant(from), to: toInstant(to) };
}
