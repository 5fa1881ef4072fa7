import type { Line, Rule } from '../model/settings';

export interface Lines {
  warningMs: number;
  criticalMs: number;
}

/** A share of an endless window is no line: nothing would ever be above it. */
function lineMs({ durationMs, share }: Line, windowMs: number): number {
  const line = Math.min(
    durationMs ?? Infinity,
    share === null || windowMs === Infinity ? Infinity : share * windowMs,
  );
  return line === Infinity ? 0 : line;
}

export function linesFor(rule: Rule, windowMs: number): Lines {
  const criticalMs = lineMs(rule.critical, windowMs);
  return { warningMs: Math.max(lineMs(rule.warning, windowMs), criticalMs), criticalMs };
}
