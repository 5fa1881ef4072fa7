import type { SqlValue } from '@tideline/store';

interface Answer {
  values: readonly SqlValue[];
  rows: readonly object[];
}

const WRITTEN_TABLE = /^\s*(?:INSERT INTO|UPDATE) "(\w+)"/;
const READS_THE_CLOCK = /unixepoch/;

/**
 * The last answer to each query, until a table that it names is written. The delivery loop asks the same every two
 * seconds, which would be most of a world's time.
 */
export class KnownAnswers {
  private readonly answers = new Map<string, Answer>();
  private readonly queriesByTable: Map<string, Set<string>>;
  private readonly repeatable = new Map<string, boolean>();

  constructor(tables: readonly string[]) {
    this.queriesByTable = new Map(tables.map((table) => [table, new Set()]));
  }

  get(sql: string, values: readonly SqlValue[]): object[] | undefined {
    const known = this.answers.get(sql);
    if (!known?.values.every((value, index) => value === values[index])) return undefined;
    return known.rows.map((row) => ({ ...row }));
  }

  keep(sql: string, values: readonly SqlValue[], rows: readonly object[]): void {
    if (this.repeatable.get(sql) ?? this.learn(sql))
      this.answers.set(sql, { values: [...values], rows: rows.map((row) => ({ ...row })) });
  }

  /** After a statement that is not understood, nothing is known. */
  forgetAfter(statement: string): void {
    const queries = this.queriesByTable.get(WRITTEN_TABLE.exec(statement)?.[1] ?? '');
    if (queries) for (const sql of queries) this.answers.delete(sql);
    else this.forgetAll();
  }

  forgetAll(): void {
    this.answers.clear();
  }

  private learn(sql: string): boolean {
    const named = [...this.queriesByTable].filter(([table]) => sql.includes(table));
    for (const [, queries] of named) queries.add(sql);
    const repeatable = named.length > 0 && !READS_THE_CLOCK.test(sql);
    this.repeatable.set(sql, repeatable);
    return repeatable;
  }
}
