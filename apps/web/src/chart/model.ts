import type { Span } from '../time/range';

/** A null value is a gap in its line. */
export interface ChartPoint {
  at: number;
  values: Record<string, number | null>;
}

interface Look {
  stepped?: boolean;
  dashes?: string;
  fillOpacity?: number;
  width?: number;
}

const LOOKS = {
  area: { fillOpacity: 0.1 },
  limit: { stepped: true, width: 1.25 },
  forecast: { dashes: '5 5' },
  /** A period to compare with. */
  earlier: { dashes: '1 4' },
  /** Counts, one for each step. */
  steps: { stepped: true, fillOpacity: 0.45, width: 1 },
} satisfies Record<string, Look>;

export function lookOf({ look }: Series): Look {
  return look ? LOOKS[look] : {};
}

export interface Series {
  key: string;
  label: string;
  /** Its header in a CSV file, which scripts rely on, where that is not its label. */
  csvHeader?: string;
  color: string;
  look?: keyof typeof LOOKS;
}

export interface Threshold {
  label: string;
  value: number;
  /** That of a limit by default. */
  color?: string;
  /** From when it has held; throughout by default. */
  since?: number;
}

export interface Period extends Span {
  label: string;
  color: string;
}

interface Moment {
  at: number;
  label: string;
}

/** What the charts of one page share. */
export interface ChartFrame {
  span: Span;
  now: number;
  /** Where each point holds the worst of a step, and not the value at its own time. */
  stepMs?: number | undefined;
  periods: Period[];
  moments: Moment[];
  /** A moment ahead that is named on the chart itself. */
  deadline?: Moment;
}

export const COLORS = {
  main: 'var(--color-sea)',
  second: 'var(--color-violet)',
  muted: 'var(--color-muted)',
  warning: 'var(--color-warning-fill)',
  critical: 'var(--color-critical)',
  lost: 'var(--color-lost)',
};

const GOLDEN_ANGLE = 137.508;

/** Depends on the number alone, so a partition keeps its colour whichever others are drawn. */
export function numberedColor(index: number): string {
  const hue = Math.round((215 + index * GOLDEN_ANGLE) % 360);
  return `light-dark(oklch(0.56 0.12 ${hue}), oklch(0.76 0.11 ${hue}))`;
}
