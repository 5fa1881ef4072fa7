import { formatBytes, formatDuration, HOUR, MINUTE, SECOND } from '@tideline/core';
import { formatWhole } from './numbers';

const DECIMAL = new Intl.NumberFormat('en-US', { maximumFractionDigits: 3 });

export function exactByteCount(bytes: number): string {
  return `${formatWhole(bytes)} B`;
}

/** `1.2 GiB (1,288,490,189 B)` */
export function exactBytes(bytes: number, per = ''): string {
  const exact = exactByteCount(bytes) + per;
  return Math.abs(bytes) < 1024 ? exact : `${formatBytes(bytes)}${per} (${exact})`;
}

/** `2d 4h 10m 3.5s` */
export function exactSeconds(seconds: number): string {
  const ms = Math.round(Math.abs(seconds) * SECOND);
  const parts = [ms - (ms % HOUR), (ms % HOUR) - (ms % MINUTE)]
    .filter((part) => part > 0)
    .map(formatDuration);
  if (ms % MINUTE > 0 || ms === 0) parts.push(`${DECIMAL.format((ms % MINUTE) / SECOND)}s`);
  return `${seconds < 0 ? '-' : ''}${parts.join(' ')}`;
}

export function exactRecordRate(perSecond: number): string {
  return `${DECIMAL.format(perSecond)}/s`;
}

export function exactShare(share: number): string {
  return `${DECIMAL.format(share * 100)}%`;
}
