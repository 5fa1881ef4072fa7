import { type ApiTrends, toInstant, toSeconds } from '@tideline/api';
import { DAY } from '@tideline/core';
import { allPages, type PeriodTotals, type TrendQuery } from '@tideline/store';
import { pageEnd, pageOf } from '../reads/paging';
import { presentRange } from '../reads/range';
import type { Answer, Call, CallOf } from './handler';

type Review = Call<{ cluster?: string | undefined; period: number }, unknown>;

function daysOf({ query }: Review): number {
  return Math.ceil(query.period / DAY);
}

function trendQuery(call: Review): TrendQuery {
  return { now: call.now, days: daysOf(call), cluster: call.query.cluster };
}

function presentPeriod(totals: PeriodTotals, alertTimes: number[]): ApiTrends['current'] {
  const { from, to, daysWithHistory, sizeBytes, growthBytes, nearMisses, losses } = totals;
  return {
    ...presentRange(totals),
    daysWithHistory,
    sizeBytes,
    growthBytes,
    alerts: alertTimes.filter((at) => at >= from && at <= to).length,
    nearMisses,
    losses,
    lost: totals.lostOffsets.toString(),
  };
}

export async function getTrends(call: CallOf<'getTrends'>): Answer<'getTrends'> {
  const { period, before, days } = await call.store.trends.totals(trendQuery(call));
  const range = { cluster: call.query.cluster, from: before.from, to: period.to };
  const alerts = await allPages((page) => call.store.alerts.list({ ...range, ...page }));
  const alertTimes = alerts.map(({ firedAt }) => firedAt).filter((at) => at !== null);
  const byDay = new Map(days.map((day) => [day.day, day]));
  const points = Array.from({ length: daysOf(call) }, (_, index) => {
    const at = period.from + index * DAY;
    const day = byDay.get(at);
    return {
      at: toInstant(at),
      sizeBytes: day?.sizeBytes ?? null,
      previousSizeBytes: byDay.get(before.from + index * DAY)?.sizeBytes ?? null,
      leastHeadroomSeconds: toSeconds(day?.leastHeadroomMs ?? null),
      alerts: alertTimes.filter((firedAt) => firedAt >= at && firedAt < at + DAY).length,
      losses: day?.losses ?? 0,
    };
  });
  return {
    current: presentPeriod(period, alertTimes),
    previous: presentPeriod(before, alertTimes),
    stepSeconds: toSeconds(DAY),
    points,
  };
}

/** The rows that the search finds, in the store's order unless the other one is asked for. */
function searched<Row extends { cluster: string; topic: string; group?: string }>(
  rows: Row[],
  { q = '', dir }: { q?: string | undefined; dir?: 'asc' | 'desc' | undefined },
  storedOrder: 'asc' | 'desc',
): Row[] {
  const words = q.toLowerCase().split(/\s+/);
  const matching = rows.filter(({ cluster, group = '', topic }) =>
    words.every((word) => `${cluster} ${group} ${topic}`.toLowerCase().includes(word)),
  );
  return (dir ?? storedOrder) === storedOrder ? matching : matching.reverse();
}

export async function listGroupTrends(call: CallOf<'listGroupTrends'>): Answer<'listGroupTrends'> {
  const rows = searched(await call.store.trends.groups(trendQuery(call)), call.query, 'asc');
  const groups = pageOf(rows, call.query).map((row) => ({
    cluster: row.cluster,
    group: row.group,
    topic: row.topic,
    leastHeadroomSeconds: toSeconds(row.leastHeadroomMs),
    previousLeastHeadroomSeconds: toSeconds(row.leastHeadroomMsBefore),
    worstRetentionUsed: row.mostRetentionUsed,
    worstStatus: row.worstStatus,
  }));
  return { groups, ...pageEnd(call.query, rows.length) };
}

export async function listTopicTrends(call: CallOf<'listTopicTrends'>): Answer<'listTopicTrends'> {
  const rows = searched(await call.store.trends.topics(trendQuery(call)), call.query, 'desc');
  const topics = pageOf(rows, call.query).map(
    ({ cluster, topic, sizeBytes, growthBytes, growthBytesBefore }) => ({
      cluster,
      topic,
      sizeBytes,
      growthBytes,
      previousGrowthBytes: growthBytesBefore,
    }),
  );
  return { topics, ...pageEnd(call.query, rows.length) };
}

export async function listNearMisses(call: CallOf<'listNearMisses'>): Answer<'listNearMisses'> {
  const rows = searched(await call.store.trends.nearMisses(trendQuery(call)), call.query, 'asc');
  const nearMisses = pageOf(rows, call.query).map((row) => ({
    cluster: row.cluster,
    group: row.group,
    topic: row.topic,
    ...presentRange(row),
    leastHeadroomSeconds: toSeconds(row.leastHeadroomMs),
    worstRetentionUsed: row.mostRetentionUsed,
  }));
  return { nearMisses, ...pageEnd(call.query, rows.length) };
}
