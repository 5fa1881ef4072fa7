import { setImmediate as breathe } from 'node:timers/promises';
import { DAY, groupBy, type LagEvidence, mostKnown, STATUSES } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { LOOK_BACK_MS } from '../read/questions';
import { keyOf } from '../series/keys';
import { startOf } from '../series/time';
import type { TimeRange, TopicKey } from '../types/common';

interface Seen {
  topicKey: string;
  worstMs: number | null;
  observedMs: number | null;
  nowMs: number | null;
  unknownReaders: number;
}

type SeenByTopic = Map<string, Seen>;

/** SQLite runs on the process's own thread, which has other requests to serve between statements. */
const TOPIC_DAYS_PER_STATEMENT = 2000;

const POLLED_MS = 'r."polls" * r."intervalMs"';
const SPANNED_MS = 'r."lastAt" - r."firstAt" + r."intervalMs"';
const IS_UNKNOWN = `c."status" = ${STATUSES.indexOf('unknown')} OR (c."status" IS NOT NULL AND c."lagAgeMs" IS NULL)`;

/** Over the days that start in the span, and in the latest poll. */
async function readSeen(
  sql: Sql,
  topicKeys: readonly string[],
  { from, to }: TimeRange,
): Promise<SeenByTopic> {
  const seen: SeenByTopic = new Map();
  const days = Math.max(1, (to - from) / DAY);
  for (const keys of batches(topicKeys, Math.ceil(TOPIC_DAYS_PER_STATEMENT / days))) {
    const rows = await sql.query<Seen>(
      `SELECT "topicKey", max("worstMs") AS "worstMs", CAST(max("observedMs") AS BIGINT) AS "observedMs",
              max("nowMs") AS "nowMs", CAST(sum("unknown") AS BIGINT) AS "unknownReaders"
       FROM (
         SELECT s."topicKey", max(r."lagAgeMsMax") AS "worstMs", max(c."hourLagAgeMs") AS "nowMs",
                sum(CASE WHEN ${POLLED_MS} < ${SPANNED_MS} THEN ${POLLED_MS} ELSE ${SPANNED_MS} END) AS "observedMs",
                max(CASE WHEN ${IS_UNKNOWN} THEN 1 ELSE 0 END) AS "unknown"
         FROM "Series" s LEFT JOIN "CurrentSubscription" c ON c."seriesId" = s."id"
         LEFT JOIN "SubscriptionRollup" r ON r."seriesId" = s."id" AND r."period" = 'day'
           AND r."start" BETWEEN ? AND ? AND r."lagAgeMsMax" IS NOT NULL
         WHERE s."topicKey" IN ${placeholders(keys)} AND s."groupName" IS NOT NULL AND c."retired" IS NOT TRUE
         GROUP BY s."topicKey", s."id"
       ) AS readers GROUP BY "topicKey"`,
      [from, Math.ceil(to), ...keys],
    );
    for (const row of rows) seen.set(row.topicKey, row);
    await breathe();
  }
  return seen;
}

/** Reads 92 days of each reader's lag. Days that can no longer change are read once, as they are nearly all of it. */
export class LagEvidenceReads {
  /** By cluster, and then by the key of a topic. */
  private readonly finished = new Map<
    string,
    { version: string; topics: Map<string, Promise<SeenByTopic>> }
  >();

  constructor(private readonly sql: Sql) {}

  /** Each topic with its evidence, in order. */
  async of<Topic extends TopicKey>(
    topics: readonly Topic[],
    now: number,
  ): Promise<{ topic: Topic; evidence: LagEvidence }[]> {
    const keyed = topics.map((topic) => ({ topic, key: keyOf.topic(topic) }));
    const found = new Map<string, Seen[]>();
    for (const [cluster, own] of groupBy(keyed, ({ topic }) => topic.cluster)) {
      const keys = own.map(({ key }) => key);
      const { from, openFrom, retired } = await this.spanOf(cluster, now);
      const before = this.readFinished(cluster, keys, { from, to: openFrom - 1 }, retired);
      const [earlier, recent] = await Promise.all([
        before,
        readSeen(this.sql, keys, { from: openFrom, to: now }),
      ]);
      for (const key of keys) {
        const [past, present] = [earlier.get(key), recent.get(key)];
        // What was the latest poll when the finished days were read is not so any more.
        found.set(key, [
          ...(past ? [{ ...past, nowMs: null, unknownReaders: 0 }] : []),
          ...(present ? [present] : []),
        ]);
      }
    }
    return keyed.map(({ topic, key }) => ({ topic, evidence: evidenceOf(found.get(key) ?? []) }));
  }

  /** A day is open until its last poll is sealed. */
  private async spanOf(
    cluster: string,
    now: number,
  ): Promise<{ from: number; openFrom: number; retired: string }> {
    const ofCluster = '"clusterId" = (SELECT "id" FROM "Cluster" WHERE "key" = ?)';
    const [unsealed] = await this.sql.query<{ sampledAt: number }>(
      `SELECT "sampledAt" FROM "Poll" WHERE ${ofCluster} AND "sealed" = ? ORDER BY "sampledAt" LIMIT 1`,
      [keyOf.cluster(cluster), false],
    );
    const retired = await this.sql.query<{ seriesId: number }>(
      'SELECT "seriesId" FROM "CurrentSubscription" WHERE "retired" ORDER BY "seriesId"',
    );
    const from = startOf('day', now - LOOK_BACK_MS);
    const openFrom = Math.max(from, startOf('day', Math.min(now, unsealed?.sampledAt ?? now)));
    return { from, openFrom, retired: retired.map(({ seriesId }) => seriesId).join() };
  }

  private async readFinished(
    cluster: string,
    keys: readonly string[],
    span: TimeRange,
    retired: string,
  ): Promise<SeenByTopic> {
    const version = `${span.from} ${span.to} ${retired}`;
    const known = this.finished.get(cluster);
    const kept =
      known?.version === version ? known : { version, topics: new Map<string, Promise<SeenByTopic>>() };
    this.finished.set(cluster, kept);
    const missing = keys.filter((key) => !kept.topics.has(key));
    const reading = readSeen(this.sql, missing, span);
    reading.catch(() => this.finished.delete(cluster));
    for (const key of missing) kept.topics.set(key, reading);
    const readings = await Promise.all(new Set(keys.map((key) => kept.topics.get(key))));
    return new Map(readings.flatMap((seen) => [...(seen ?? [])]));
  }
}

function evidenceOf(spans: readonly Seen[]): LagEvidence {
  return {
    worstLagAgeMs: mostKnown(
      spans.flatMap(({ worstMs, nowMs }) => [worstMs, nowMs]),
      (ms) => ms,
    ),
    observedMs: spans.reduce((sum, { observedMs }) => sum + (observedMs ?? 0), 0),
    unknownReaders: spans.reduce((sum, { unknownReaders }) => sum + unknownReaders, 0),
  };
}
