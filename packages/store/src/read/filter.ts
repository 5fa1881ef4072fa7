import { placeholders } from '../database/bulk';
import type { Dialect, SqlValue } from '../database/database';
import { toStoredText } from '../database/text';
import { keyOf } from '../series/keys';

/** Conditions that must all hold, with their values. One whose value is left out is skipped. */
export class Filter {
  private readonly conditions: string[] = [];
  readonly values: SqlValue[] = [];

  get sql(): string {
    return this.conditions.join(' AND ') || '1 = 1';
  }

  add(condition: string, ...values: (SqlValue | undefined)[]): this {
    const given = values.filter((value) => value !== undefined);
    if (given.length < values.length) return this;
    this.conditions.push(`(${condition})`);
    this.values.push(...given);
    return this;
  }

  oneOf(column: string, values: readonly SqlValue[] | undefined): this {
    return values?.length ? this.add(`${column} IN ${placeholders(values)}`, ...values) : this;
  }

  cluster(column: string, cluster: string | undefined): this {
    if (cluster === undefined) return this;
    return this.add(`${column} = (SELECT "id" FROM "Cluster" WHERE "key" = ?)`, keyOf.cluster(cluster));
  }

  /** A key holds the cluster's name too, so a topic or group is looked for under each cluster that is meant. */
  named(
    column: string,
    kind: 'topic' | 'group',
    name: string | undefined,
    clusters: readonly string[],
  ): this {
    if (name === undefined) return this;
    const keys = clusters.map((cluster) => keyOf[kind]({ cluster, topic: name, group: name }));
    return this.add(`${column} IN ${placeholders(keys)}`, ...keys);
  }

  search(column: string, words: readonly string[], dialect: Dialect): this {
    const position = dialect === 'sqlite' ? 'instr' : 'strpos';
    for (const word of words) this.add(`${position}(${column}, ?) > 0`, toStoredText(word));
    return this;
  }
}

/** For a column of whole milliseconds, which PostgreSQL will not compare with a fraction. */
export function wholeMs(at: number | undefined): number | undefined {
  return at === undefined ? undefined : Math.round(at);
}
