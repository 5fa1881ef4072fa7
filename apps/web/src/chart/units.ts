import { formatBytes } from '@tideline/core';
import { exactBytes, exactRecordRate, exactSeconds, exactShare } from '../format/exact';
import {
  formatByteRate,
  formatCompact,
  formatRecordRate,
  formatSeconds,
  formatShare,
  formatWhole,
} from '../format/numbers';

export interface Unit {
  /** Follows each column's name in an export. */
  name: string;
  formatExact(value: number): string;
  formatTick(value: number): string;
  /** The smallest round step that is at least this large. */
  roundStep(least: number): number;
}

function decimalStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}

function binaryStep(least: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(least)));
}

const DAY_SECONDS = 86_400;
const SECOND_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

export function durationStep(leastSeconds: number): number {
  return (
    SECOND_STEPS.find((step) => step >= leastSeconds) ??
    decimalStep(Math.max(1, leastSeconds / DAY_SECONDS)) * DAY_SECONDS
  );
}

const seconds = { name: 'seconds', formatExact: exactSeconds, formatTick: formatSeconds };

export const UNITS = {
  seconds: { ...seconds, roundStep: durationStep },
  /** For spans that are often under a second. */
  shortSeconds: { ...seconds, roundStep: decimalStep },
  bytes: { name: 'bytes', formatExact: exactBytes, formatTick: formatBytes, roundStep: binaryStep },
  byteRate: {
    name: 'bytes per second',
    formatExact: (perSecond) => exactBytes(perSecond, '/s'),
    formatTick: formatByteRate,
    roundStep: binaryStep,
  },
  count: {
    name: 'count',
    formatExact: formatWhole,
    formatTick: formatCompact,
    roundStep: (least) => decimalStep(Math.max(1, least)),
  },
  recordRate: {
    name: 'records per second',
    formatExact: exactRecordRate,
    formatTick: formatRecordRate,
    roundStep: decimalStep,
  },
  share: {
    name: 'share',
    formatExact: exactShare,
    formatTick: formatShare,
    roundStep: (least) => (least > 0.2 && least <= 0.25 ? 0.25 : decimalStep(Math.max(0.01, least))),
  },
} satisfies Record<string, Unit>;
