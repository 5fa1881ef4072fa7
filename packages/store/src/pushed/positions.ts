import { isOfTeam, type Position, type TeamChoice } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import { Filter } from '../read/filter';

export interface PushedPosition extends Position {
  cluster: string;
  reader: string;
  pushedAt: number;
}

export type PushedFilter = Partial<Record<'cluster' | 'reader' | 'topic', string | undefined>>;

type WholeNumber = number | bigint | string;

/** Each driver spells a large integer in its own way. */
export interface PushedRow extends Record<'partition' | 'offset' | 'pushedAt', WholeNumber> {
  cluster: string;
  reader: string;
  topic: string;
}

export function selectPushed(condition: string): string {
  return `SELECT "cluster", "reader", "topic", "partition", "offset", "pushedAt" FROM "PushedPosition"
    WHERE ${condition} ORDER BY "cluster", "reader", "topic", "partition"`;
}

export function toPushedPosition(row: PushedRow): PushedPosition {
  return {
    cluster: fromStoredText(row.cluster),
    reader: fromStoredText(row.reader),
    topic: fromStoredText(row.topic),
    partition: Number(row.partition),
    offset: BigInt(row.offset),
    pushedAt: Number(row.pushedAt),
  };
}

export function pushedFilter({ cluster, reader, topic }: PushedFilter): Filter {
  return new Filter()
    .add('"cluster" = ?', cluster && toStoredText(cluster))
    .add('"reader" = ?', reader && toStoredText(reader))
    .add('"topic" = ?', topic && toStoredText(topic));
}

export async function listPushed(
  sql: Sql,
  query: PushedFilter & { team?: TeamChoice | undefined },
): Promise<PushedPosition[]> {
  const filter = pushedFilter(query);
  return (await sql.query<PushedRow>(selectPushed(filter.sql), filter.values))
    .map(toPushedPosition)
    .filter(({ cluster, reader }) => isOfTeam(query.team, { cluster, group: reader }));
}

export async function deletePushed(sql: Sql, query: PushedFilter & { cluster: string }): Promise<void> {
  const filter = pushedFilter(query);
  await sql.execute(`DELETE FROM "PushedPosition" WHERE ${filter.sql}`, filter.values);
}
