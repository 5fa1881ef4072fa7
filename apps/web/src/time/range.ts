import { DAY, formatDuration, MINUTE, parseDuration, parseInstant, SECOND } from '@tideline/core';

/** As in the URL: `now`, `now-6h`, `now+30m` or epoch milliseconds. */
export interface RangeText {
  from: string;
  to: string;
}

export interface Span {
  from: number;
  to: number;
}

export const PRESETS = ['5m', '15m', '1h', '3h', '6h', '12h', '24h', '2d', '7d', '30d', '90d', '1y'] as const;

export const MIN_SPAN_MS = 10 * SECOND;
export const MAX_SPAN_MS = 730 * DAY;

export function lastRange(duration: string): RangeText {
  return { from: `now-${duration}`, to: 'now' };
}

/** The span, or a sentence that says what is wrong with the range. */
export function resolveRange(range: RangeText, now: number): Span | string {
  const from = parseInstant(range.from, now);
  const to = parseInstant(range.to, now);
  if (from === null || to === null) {
    return `"${from === null ? range.from : range.to}" is not a time. Use now, now-6h, now+1h or epoch milliseconds.`;
  }
  if (from >= to) return 'The range must start before it ends.';
  if (to - from > MAX_SPAN_MS) return `A range can span at most ${formatDuration(MAX_SPAN_MS)}.`;
  return { from, to };
}

export function absoluteRange(span: Span): RangeText {
  return { from: String(Math.floor(span.from)), to: String(Math.ceil(span.to)) };
}

/** Twice the span. A range that reaches the present grows into the past and keeps following the clock. */
export function zoomOut(range: RangeText, span: Span, now: number): RangeText {
  const length = Math.min(2 * (span.to - span.from), MAX_SPAN_MS);
  if (range.to === 'now') return lastRange(formatDuration(length).replace(' ', ''));
  const to = Math.min((span.from + span.to + length) / 2, Math.max(now, span.to));
  return { from: String(Math.max(0, Math.round(to - length))), to: String(Math.round(to)) };
}

/** The shortest preset that holds this much time, up to a week. */
export function presetCovering(lengthMs: number): RangeText {
  const wanted = Math.min(Math.max(lengthMs, 5 * MINUTE), 7 * DAY);
  return lastRange(PRESETS.find((preset) => (parseDuration(preset) ?? 0) >= wanted) ?? '7d');
}

/** An alert or a loss with some time either side; one that is still open follows the clock. */
export function episodeRange(openedAt: number, closedAt: number | null, now: number): RangeText {
  const margin = Math.max(((closedAt ?? now) - openedAt) / 2, 5 * MINUTE);
  const from = String(Math.round(openedAt - margin));
  return {
    from,
    to: closedAt === null || closedAt + margin > now ? 'now' : String(Math.round(closedAt + margin)),
  };
}
