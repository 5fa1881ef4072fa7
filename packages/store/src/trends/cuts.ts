import { groupBy, MINUTE } from '@tideline/core';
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

export interface Cut {
  /** When the last cut took effect. */
  at: number;
  /** When the limits first changed, if they end no lower than they were before that, as after a hold. */
  raisedAt: number | null;
}

interface LimitChange {
  at: number;
  setting: string;
  from: number;
  to: number;
}

function cutOf(changes: readonly LimitChange[]): Cut | null {
  const last = changes.findLast(({ from, to }) => to < from);
  if (!last) return null;
  const wasRaised = [...groupBy(changes, ({ setting }) => setting).values()].every(
    (own) => (own.at(-1) ?? own[0]).to >= own[0].from,
  );
  return { at: last.at + TAKES_EFFECT_MS, raisedAt: wasRaised ? (changes[0]?.at ?? null) : null };
}

/** Of the topic series whose retention was lowered in the span. */
export async function readCuts(sql: Sql, ids: readonly number[], span: TimeRange): Promise<Map<number, Cut>> {
  const rows = await sql.query<{ id: number; seriesId: number; data: Uint8Array }>(
    `SELECT e."id", s."id" AS "seriesId", e."data" FROM "Series" s CROSS JOIN "Event" e
     WHERE s."id" IN ${placeholders(ids)} AND e."topicKey" = s."topicKey" AND e."at" BETWEEN ? AND ?
       AND e."kind" = 'config-changed' ORDER BY e."at"`,
    [...ids, span.from, span.to],
  );
  const events = readEach(rows, ({ id, seriesId, data }) => ({ seriesId, ...EVENT.read(data, id) }));
  const changes = events.flatMap(({ seriesId, at, change }) =>
    change && LIMITS.has(change.setting)
      ? { seriesId, at, setting: change.setting, from: limitOf(change.from), to: limitOf(change.to) }
      : [],
  );
  const cuts = new Map<number, Cut>();
  for (const [id, own] of groupBy(changes, ({ seriesId }) => seriesId)) {
    const cut = cutOf(own);
    if (cut) cuts.set(id, cut);
  }
  return cuts;
}
