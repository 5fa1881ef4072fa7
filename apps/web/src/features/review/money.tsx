import { formatMoney } from '@tideline/core';
import type { ReactNode } from 'react';

/** Goes under an amount of disk. Nothing without a price. */
export function PerMonth({ amount, signed }: { amount: number | null; signed?: boolean }): ReactNode {
  if (amount === null) return null;
  return <span>{`${signed && amount > 0 ? '+' : ''}${formatMoney(amount)} a month`}</span>;
}
