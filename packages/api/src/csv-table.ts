import { z } from 'zod';
import { type CsvValue, csvLine } from './csv';

type Path = string[];

/** A nested object gives a column for each of its fields; anything else is one column. */
function columnsOf(schema: z.core.$ZodType, path: Path): Path[] {
  if (schema instanceof z.ZodNullable) return columnsOf(schema.unwrap(), path);
  const [first] = schema instanceof z.ZodUnion ? schema.options : [schema];
  if (!(first instanceof z.ZodObject)) return [path];
  return Object.entries(first.shape).flatMap(([key, field]) => columnsOf(field, [...path, key]));
}

function cellAt(row: unknown, path: Path): CsvValue {
  const value = path.reduce((parent, key) => (parent as Record<string, unknown> | null)?.[key], row);
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : (value as CsvValue);
}

/** The columns come from the schema, so that they are the same for every list, an empty one too. */
export function* csvTable(response: z.ZodType, field: string, rows: readonly unknown[]): Generator<string> {
  const list = response instanceof z.ZodObject ? response.shape[field] : null;
  if (!(list instanceof z.ZodArray)) throw new Error(`the response has no list "${field}"`);
  const columns = columnsOf(list.element, []);
  yield csvLine(columns.map((path) => path.join('.')));
  for (const row of rows) yield csvLine(columns.map((path) => cellAt(row, path)));
}
