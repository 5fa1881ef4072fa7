import { MINUTE } from '@tideline/core';
import { placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { EVENT } from '../records/history';
import { readEach } from '../records/record';
import type { TimeRange } from '../types/common';

const LIMITS = new Set(['retention.ms', 'retention.bytes']);
/** Twice the default time between a broker's checks of retention. */
const TAKES_EFFECT_MS = 10 * MINUTE;

function limitOf(raw: string): number {
  return Number(raw) < 0 ? Infinity : Number(raw);
}

/** Of the topic series whose retention was lowered in the span: when the last such cut took effect. */
export async function readCuts(
  sql: Sql,
  ids: readonly number[],
  span: TimeRange,
): Promise<Map<number, number>> {
  const rows = await sql.query<{ id: number; seriesId: number; data: Uint8Array }>(
    `SELECT e."id", s."id" AS "seriesId", e."data" FROM "Series" s CROSS JOIN "Event" e
     WHERE s."id" IN ${placeholders(ids)} AND e."topicKey" = s."topicKey" AND e."at" BETWEEN ? AND ?
       AND e."kind" = 'config-changed' ORDER BY e."at"`,
    [...ids, span.from, span.to],
  );
  const cuts = readEach(rows, ({ id, seriesId, data }) => ({ seriesId, ...EVENT.read(data, id) })).filter(
    ({ change }) => change && LIMITS.has(change.setting) && limitOf(change.to) < limitOf(change.from),
  );
  return new Map(cuts.map(({ seriesId, at }) => [seriesId, at + TAKES_EFFECT_MS]));
}
