import type { Database } from './database';

type Operations = Record<string, (db: Database, ...rest: never[]) => unknown>;

export type Bound<Of extends Operations> = {
  [Name in keyof Of]: Of[Name] extends (db: Database, ...rest: infer Rest) => infer Result
    ? (...rest: Rest) => Result
    : never;
};

/** Gives each operation the database as its first argument. */
export function bound<Of extends Operations>(db: Database, operations: Of): Bound<Of> {
  const entries = Object.entries(operations).map(([name, operation]) => [name, operation.bind(null, db)]);
  return Object.fromEntries(entries);
}
