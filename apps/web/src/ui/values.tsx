import { formatBytes, printable } from '@tideline/core';
import type { ReactNode } from 'react';
import { exactByteCount } from '../format/exact';
import {
  formatByteChange,
  formatByteRate,
  formatRecordRate,
  formatSeconds,
  formatWhole,
} from '../format/numbers';

export function NotAvailable({ reason = 'Not known' }: { reason?: string }): ReactNode {
  return (
    <span className="font-normal text-muted" title={reason}>
      N/A
    </span>
  );
}

export function Muted({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-normal text-muted">{children}</span>;
}

type Shown<Value> = (value: Value | null | undefined) => ReactNode;

/** Every figure on a page goes through one of these, so that a missing one cannot show as zero. */
function orNotAvailable<Value>(format: (value: Value) => ReactNode, reason?: string): Shown<Value> {
  return (value) =>
    value === null || value === undefined ? <NotAvailable reason={reason} /> : format(value);
}

/** Rounded, with the exact count for whoever points at it. */
function counted(format: (bytes: number) => string): (bytes: number) => ReactNode {
  return (bytes) => <span title={exactByteCount(bytes)}>{format(bytes)}</span>;
}

export const show = {
  bytes: orNotAvailable(counted(formatBytes)),
  byteChange: orNotAvailable(counted(formatByteChange)),
  growth: orNotAvailable(counted(formatByteChange), 'The time range, or the history in it, is too short'),
  byteRate: orNotAvailable(formatByteRate),
  count: orNotAvailable(formatWhole),
  recordRate: orNotAvailable(formatRecordRate),
  seconds: orNotAvailable(formatSeconds),
  text: orNotAvailable(printable),
  /** Exact and without separators; one click selects it for copying. */
  offset: orNotAvailable((offset: string) => (
    <span className="select-all font-mono text-[0.8125rem]">{offset}</span>
  )),
};
