import type { Sql, SqlValue } from './database';

/** Prisma passes a statement's values as function arguments, and the engines cap their number too. */
const VALUES_PER_STATEMENT = 4000;

export type SqlRow = Record<string, SqlValue>;

export function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(', ');
}

/** `(?, ?, ?)`, for `IN`. An empty list matches nothing. */
export function placeholders(values: readonly unknown[]): string {
  return values.length === 0 ? '(NULL)' : `(${'?, '.repeat(values.length - 1)}?)`;
}

export function* batches<Item>(items: readonly Item[], size = VALUES_PER_STATEMENT): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/**
 * Rows as arrays, by the id in their first column. They come as one JSON text, which crosses the driver several times
 * faster than thousands of rows. `source` is what follows `FROM`.
 */
export async function selectMany<Row extends [number, ...unknown[]]>(
  sql: Sql,
  columns: string,
  source: string,
  values: SqlValue[],
): Promise<Row[]> {
  const all =
    sql.dialect === 'sqlite'
      ? `json_group_array(json_array(${columns}))`
      : `CAST(json_agg(json_build_array(${columns})) AS TEXT)`;
  const [row] = await sql.query<{ json: string | null }>(`SELECT ${all} AS "json" FROM ${source}`, values);
  return (JSON.parse(row?.json ?? '[]') as Row[]).sort(([a], [b]) => a - b);
}

/**
 * Multi-row `INSERT`; every row has the first one's columns. With `key`, a row that exists is overwritten, and no
 * two of `rows` may share a key.
 */
export async function insertRows(
  sql: Sql,
  table: string,
  rows: readonly SqlRow[],
  key?: readonly string[],
): Promise<void> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]);
  const tuple = placeholders(columns);
  const conflict = key ? overwriteClause(columns, key) : '';
  for (const batch of batches(rows, Math.floor(VALUES_PER_STATEMENT / columns.length))) {
    const values = valuesOf(batch, columns);
    const tuples = `${tuple}, `.repeat(batch.length - 1) + tuple;
    await sql.execute(`INSERT INTO "${table}" (${quoted(columns)}) VALUES ${tuples}${conflict}`, values);
  }
}

function valuesOf(rows: readonly SqlRow[], columns: readonly string[]): SqlValue[] {
  const values: SqlValue[] = [];
  for (const row of rows) for (const column of columns) values.push(row[column] ?? null);
  return values;
}

function overwriteClause(columns: readonly string[], key: readonly string[]): string {
  const updates = columns
    .filter((name) => !key.includes(name))
    .map((name) => `"${name}" = excluded."${name}"`);
  return ` ON CONFLICT (${quoted(key)}) DO ${updates.length > 0 ? `UPDATE SET ${updates.join(', ')}` : 'NOTHING'}`;
}
