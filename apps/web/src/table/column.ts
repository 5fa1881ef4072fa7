import type { CsvValue } from '@tideline/api/csv';
import { nameHolds } from '@tideline/core';
import type { ReactNode } from 'react';

export interface Column<Row> {
  id: string;
  header: string;
  /** Its header in a CSV file, which scripts rely on, where that is not the page's. */
  csvHeader?: string;
  cell(row: Row): ReactNode;
  /** What a table that holds all its rows sorts by, searches and exports. */
  value?(row: Row): CsvValue;
  /** Follows the header in an export. */
  unit?: string;
  /** The direction of the first click; a column without one cannot be sorted. */
  sort?: 'asc' | 'desc';
  numeric?: boolean;
  /** The narrowest screen that has room for it. */
  from?: 'sm' | 'md' | 'lg' | 'xl';
  className?: string;
}

const WHOLE_NUMBER = /^\d+$/;

/** Offsets are decimal strings that can pass 2^53, so they compare as big integers. */
export function compareValues(a: CsvValue, b: CsvValue): number {
  if (typeof a !== 'string' || typeof b !== 'string') return Number(a) - Number(b);
  if (WHOLE_NUMBER.test(a) && WHOLE_NUMBER.test(b)) return Number(BigInt(a) - BigInt(b));
  return a.localeCompare(b);
}

export function exportRows<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): CsvValue[][] {
  const exported = columns.filter((column) => column.value);
  return [
    exported.map(({ header, csvHeader = header, unit }) => (unit ? `${csvHeader} (${unit})` : csvHeader)),
    ...rows.map((row) => exported.map((column) => column.value?.(row))),
  ];
}

export function searchRows<Row>(columns: readonly Column<Row>[], rows: Row[], search: string): Row[] {
  if (search === '') return rows;
  const wanted = search.toLowerCase();
  const searched = columns.filter((column) => !column.numeric);
  return rows.filter((row) =>
    searched.some((column) => nameHolds(String(column.value?.(row) ?? '').toLowerCase(), wanted)),
  );
}
