import { setImmediate as breathe } from 'node:timers/promises';
import { DAY, groupBy, type LagEvidence, mostKnown, sumKnown } from '@tideline/core';
import { batches, placeholders } from '../database/bulk';
import type { Sql } from '../database/database';
import { LOOK_BACK_MS } from '../read/questions';
import { keyOf } from '../series/keys';
import { startOf } from '../series/time';
import type { TimeRange, TopicKey } from '../types/common';

/** By the key of a topic. */
type Seen = Map<string, LagEvidence>;
type Row = LagEvidence & { topicKey: string };

/** SQLite runs on the process's own thread, which has other requests to serve between statements. */
const TOPIC_DAYS_PER_STATEMENT = 2000;

const RETIRED = 'SELECT "seriesId" FROM "CurrentSubscription" WHERE "retired"';
const POLLED_MS = 'r."polls" * r."intervalMs"';
const SPANNED_MS = 'r."lastAt" - r."firstAt" + r."intervalMs"';

/** Over the days that start in the span. */
async function readDays(sql: Sql, topicKeys: readonly string[], { from, to }: TimeRange): Promise<Seen> {
  const seen: Seen = new Map();
  const days = Math.max(1, (to - from) / DAY);
  for (const keys of batches(topicKeys, Math.ceil(TOPIC_DAYS_PER_STATEMENT / days))) {
    const rows = await sql.query<Row>(
      `SELECT "topicKey", max("worstMs") AS "worstLagAgeMs", CAST(max("observedMs") AS BIGINT) AS "observedMs"
       FROM (
         SELECT s."topicKey", max(r."lagAgeMsMax") AS "worstMs",
                sum(CASE WHEN ${POLLED_MS} < ${SPANNED_MS} THEN ${POLLED_MS} ELSE ${SPANNED_MS} END) AS "observedMs"
         FROM "Series" s CROSS JOIN "SubscriptionRollup" r
         WHERE s."topicKey" IN ${placeholders(keys)} AND s."groupName" IS NOT NULL
           AND NOT EXISTS (${RETIRED} AND "seriesId" = s."id") AND r."seriesId" = s."id" AND r."period" = 'day'
           AND r."start" BETWEEN ? AND ? AND r."lagAgeMsMax" IS NOT NULL
         GROUP BY s."topicKey", s."id"
       ) AS readers GROUP BY "topicKey"`,
      [...keys, from, to],
    );
    for (const row of rows) seen.set(row.topicKey, row);
    await breathe();
  }
  return seen;
}

/** With the worst of the hour in progress. */
async function readLatestPoll(sql: Sql, topicKeys: readonly string[]): Promise<Seen> {
  const seen: Seen = new Map();
  for (const keys of batches(topicKeys)) {
    const rows = await sql.query<Row>(
      `SELECT s."topicKey", max(c."hourLagAgeMs") AS "worstLagAgeMs", 0 AS "observedMs"
       FROM "Series" s JOIN "CurrentSubscription" c ON c."seriesId" = s."id"
       WHERE s."topicKey" IN ${placeholders(keys)} AND NOT c."retired" GROUP BY s."topicKey"`,
      keys,
    );
    for (const row of rows) seen.set(row.topicKey, row);
  }
  return seen;
}

/** Some of a cluster's days, for the topics that have been asked about, until their version changes. */
class KeptDays {
  private readonly clusters = new Map<string, { version: string; topics: Map<string, Promise<Seen>> }>();

  constructor(private readonly sql: Sql) {}

  async read(cluster: string, keys: readonly string[], span: TimeRange, changes: string): Promise<Seen[]> {
    const version = `${span.from} ${span.to} ${changes}`;
    const known = this.clusters.get(cluster);
    const kept = known?.version === version ? known : { version, topics: new Map<string, Promise<Seen>>() };
    this.clusters.set(cluster, kept);
    const missing = keys.filter((key) => !kept.topics.has(key));
    const reading = readDays(this.sql, missing, span);
    reading.catch(() => this.clusters.delete(cluster));
    for (const key of missing) kept.topics.set(key, reading);
    return Promise.all(new Set(keys.map((key) => kept.topics.get(key) ?? reading)));
  }
}

/** Reads 92 days of each reader's lag: the finished days once, and the open ones again when an hour is sealed. */
export class LagEvidenceReads {
  private readonly finished: KeptDays;
  private readonly open: KeptDays;

  constructor(private readonly sql: Sql) {
    this.finished = new KeptDays(sql);
    this.open = new KeptDays(sql);
  }

  /** Each topic with its evidence, in order. */
  async of<Topic extends TopicKey>(
    topics: readonly Topic[],
    now: number,
  ): Promise<{ topic: Topic; evidence: LagEvidence }[]> {
    const keyed = topics.map((topic) => ({ topic, key: keyOf.topic(topic) }));
    const retired = (await this.sql.query<{ seriesId: number }>(`${RETIRED} ORDER BY "seriesId"`))
      .map(({ seriesId }) => seriesId)
      .join();
    const parts = new Map<string, Seen[]>();
    for (const [cluster, own] of groupBy(keyed, ({ topic }) => topic.cluster)) {
      const keys = own.map(({ key }) => key);
      const { sealedTo, unsealedAt } = await this.sealingOf(cluster);
      const [from, today] = [startOf('day', now - LOOK_BACK_MS), startOf('day', now)];
      const openFrom = Math.max(from, Math.min(today, startOf('day', unsealedAt ?? now)));
      parts.set(cluster, [
        ...(await this.finished.read(cluster, keys, { from, to: openFrom - 1 }, retired)),
        ...(await this.open.read(
          cluster,
          keys,
          { from: openFrom, to: today },
          `${sealedTo} ${unsealedAt} ${retired}`,
        )),
        await readLatestPoll(this.sql, keys),
      ]);
    }
    return keyed.map(({ topic, key }) => {
      const seen = (parts.get(topic.cluster) ?? []).flatMap((part) => part.get(key) ?? []);
      const evidence = {
        worstLagAgeMs: mostKnown(seen, (one) => one.worstLagAgeMs),
        observedMs: sumKnown(seen, (one) => one.observedMs) ?? 0,
      };
      return { topic, evidence };
    });
  }

  /** The times of the latest poll that is in the roll-ups, and of the first that is not. */
  private async sealingOf(cluster: string): Promise<{ sealedTo: number | null; unsealedAt: number | null }> {
    const edge = (aggregate: string): string =>
      `(SELECT ${aggregate}(p."sampledAt") FROM "Poll" p WHERE p."clusterId" = c."id" AND p."sealed" = ?)`;
    const [row] = await this.sql.query<{ sealedTo: number | null; unsealedAt: number | null }>(
      `SELECT ${edge('max')} AS "sealedTo", ${edge('min')} AS "unsealedAt" FROM "Cluster" c WHERE c."key" = ?`,
      [true, false, keyOf.cluster(cluster)],
    );
    return row ?? { sealedTo: null, unsealedAt: null };
  }
}
