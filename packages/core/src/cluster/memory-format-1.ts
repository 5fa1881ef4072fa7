import type { Rows } from '../math/rows';

type Columns = Record<string, number[]>;

/** The columns of each table, in the order that a row has them. */
const TABLES = new Map([
  ['ends', ['times', 'values']],
  ['recent', ['times', 'values']],
  ['sustained', ['times', 'values']],
  ['timeline', ['positions', 'timestamps', 'ceilings']],
  ['rolls', ['positions', 'timestamps', 'ceilings']],
]);

function toRows(table: Columns, names: readonly string[]): Rows {
  const columns = names.map((name) => table[name] ?? []);
  return (columns[0] ?? []).flatMap((_, row) => columns.map((column) => column[row] ?? 0));
}

/** A reviver for a topic's memory in format 1, which kept a list for each column of a table. */
export function joinColumns(key: string, value: unknown): unknown {
  const table = value as Columns;
  if (key === 'ledger') {
    return { points: toRows(table, ['positions', 'bytes', 'slack']), measuredFrom: table.measuredFrom };
  }
  if (key === 'rates') {
    const peaks = toRows(table, ['peakSliceStarts', 'peakBytesPerSecond']);
    return { recent: table.recent, sustained: table.sustained, peaks };
  }
  const names = TABLES.get(key);
  return names ? toRows(table, names) : value;
}
