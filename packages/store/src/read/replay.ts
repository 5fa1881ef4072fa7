import { DAY } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { keyOf } from '../series/keys';
import { SUBSCRIPTION_METRICS } from '../series/metrics';
import { startOf } from '../series/time';
import type { SubscriptionKey, TimeRange } from '../types/common';
import type { SubscriptionSample } from '../types/history';
import { Filter, wholeMs } from './filter';
import { toPoint, totalReadings, withNamedStates } from './readings';
import { readSeriesHistory } from './series-history';

const LAST_VALUES = SUBSCRIPTION_METRICS.map(({ name }) => name);
const READ_AT_ONCE_MS = 2 * DAY;

/** Those with history in the range, gone ones too. */
export async function subscriptionsSeen(
  sql: Sql,
  range: TimeRange,
  cluster?: string,
): Promise<SubscriptionKey[]> {
  const filter = new Filter()
    .add(`s."kind" = 'subscription'`)
    .cluster('s."clusterId"', cluster)
    .add('s."firstAt" <= ?', wholeMs(range.to))
    .add('s."goneAt" IS NULL OR s."goneAt" >= ?', wholeMs(range.from));
  const rows = await sql.query<{ name: string; groupName: string; topic: string }>(
    `SELECT DISTINCT c."name", s."groupName", s."topic" FROM "Series" s JOIN "Cluster" c ON c."id" = s."clusterId"
     WHERE ${filter.sql} ORDER BY 1, 2, 3`,
    filter.values,
  );
  return rows.map(({ name, groupName, topic }) => ({
    cluster: fromStoredText(name),
    group: fromStoredText(groupName),
    topic: fromStoredText(topic),
  }));
}

/** The part of the range in which the name had a series. */
async function lifetime(sql: Sql, key: string, range: TimeRange): Promise<TimeRange | null> {
  const series = await sql.prisma.series.findMany({ where: { key } });
  if (series.length === 0) return null;
  return {
    from: Math.max(range.from, Math.min(...series.map(({ firstAt }) => startOf('day', Number(firstAt))))),
    to: Math.min(range.to, Math.max(...series.map(({ goneAt }) => Number(goneAt ?? range.to)))),
  };
}

/** Every poll, oldest first. Where detail has been pruned, each hour's last poll. Damaged ones are skipped. */
export async function* subscriptionSamples(
  sql: Sql,
  subscription: SubscriptionKey,
  range: TimeRange,
  onDamage?: () => void,
): AsyncGenerator<SubscriptionSample> {
  const key = keyOf.subscription(subscription);
  const life = await lifetime(sql, key, range);
  if (!life) return;
  let previousAt = Number.NEGATIVE_INFINITY;
  for (let from = life.from; from <= life.to; from += READ_AT_ONCE_MS) {
    const within = { from, to: Math.min(from + READ_AT_ONCE_MS - 1, life.to) };
    const request = { ...within, kind: 'subscription', key, resolution: 'poll', part: 'totals' } as const;
    const history = await readSeriesHistory(sql, { ...request, rollupColumns: LAST_VALUES });
    if (history.damaged.length > 0) onDamage?.();
    for (const { lastAt, intervalMs, values } of totalReadings(
      history,
      SUBSCRIPTION_METRICS,
      LAST_VALUES,
      within,
    )) {
      if (lastAt <= previousAt || lastAt > within.to) continue;
      previousAt = lastAt;
      yield { ...withNamedStates(toPoint(SUBSCRIPTION_METRICS, lastAt, values)), intervalMs };
    }
  }
}
