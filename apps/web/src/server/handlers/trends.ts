import { type ApiTrends, toInstant, toSeconds } from '@tideline/api';
import { WEEK } from '@tideline/core';
import {
  allPages,
  type Growth,
  namesHold,
  type PeriodTotals,
  periodBefore,
  searchWords,
  sortIntoSteps,
  type TimeRange,
  type TrendQuery,
} from '@tideline/store';
import { ApiError } from '../http/errors';
import { pageEnd, pageOf, sortKnown } from '../reads/paging';
import { presentRange, rangeUpToNow } from '../reads/range';
import { chosenTeam } from '../reads/team';
import type { Answer, Call, CallOf } from './handler';

type Review = Call<
  Partial<Record<'cluster' | 'team', string>> & Partial<Record<'period' | 'from' | 'to', number>>,
  unknown
>;

/** History that covers less of a period than this is not compared as if it were whole. */
const WHOLE_SHARE = 0.9;

function trendQuery(call: Review): TrendQuery {
  const { cluster, period, from, to = call.now } = call.query;
  if (period !== undefined && from !== undefined)
    throw new ApiError('bad-request', 'give period or from, not both');
  const range = rangeUpToNow({ from: from ?? to - (period ?? WEEK), to }, call.now);
  return { ...range, cluster, team: chosenTeam(call) };
}

function coversAll(period: TimeRange, coveredMs: number): boolean {
  return coveredMs >= WHOLE_SHARE * (period.to - period.from);
}

function presentPeriod(totals: PeriodTotals, alertTimes: number[]): ApiTrends['current'] {
  const { from, to, daysWithHistory, watchedMs, sizeBytes, growthBytes, topicsWithoutGrowth } = totals;
  return {
    ...presentRange(totals),
    daysWithHistory,
    watchedSeconds: toSeconds(watchedMs),
    partial: !coversAll(totals, watchedMs),
    sizeBytes,
    growthBytes,
    topicsWithoutGrowth,
    alerts: alertTimes.filter((at) => at >= from && at <= to).length,
    nearMisses: totals.nearMisses,
    losses: totals.losses,
    lost: totals.lostOffsets.toString(),
  };
}

export async function getTrends(call: CallOf<'getTrends'>): Answer<'getTrends'> {
  const query = trendQuery(call);
  const { period, before, stepMs, points } = await call.store.trends.totals(query, call.query.points);
  const alerts = await allPages((page) => call.store.alerts.list({ ...query, from: before.from, ...page }));
  const alertTimes = alerts.flatMap(({ firedAt }) =>
    firedAt !== null && firedAt <= period.to ? firedAt : [],
  );
  const inSteps = sortIntoSteps(points, alertTimes, (at) => at);
  return {
    current: presentPeriod(period, alertTimes),
    previous: presentPeriod(before, alertTimes),
    stepSeconds: toSeconds(stepMs),
    points: points.map((point, index) => ({
      at: toInstant(point.at),
      sizeBytes: point.sizeBytes,
      previousSizeBytes: point.sizeBytesBefore,
      leastHeadroomSeconds: toSeconds(point.leastHeadroomMs),
      alerts: inSteps[index]?.length ?? 0,
      losses: point.losses,
    })),
  };
}

function searched<Row extends { cluster: string; topic: string; group?: string }>(
  rows: Row[],
  q?: string,
): Row[] {
  const words = searchWords(q);
  if (words.length === 0) return rows;
  return rows.filter(({ cluster, group, topic }) => namesHold(words, [cluster, group, topic]));
}

function byLeastHeadroom<Row extends { leastHeadroomMs: number | null }>(
  rows: Row[],
  dir: 'asc' | 'desc' = 'asc',
): Row[] {
  return sortKnown(rows, (row) => row.leastHeadroomMs, dir);
}

export async function listGroupTrends(call: CallOf<'listGroupTrends'>): Answer<'listGroupTrends'> {
  const query = trendQuery(call);
  const rows = byLeastHeadroom(searched(await call.store.trends.groups(query), call.query.q), call.query.dir);
  const page = pageOf(rows, call.query);
  const before = periodBefore(query);
  const earlier = await call.store.trends.groups({ ...query, ...before, among: page });
  const leastBefore = new Map(
    earlier
      .filter(({ firstAt }) => coversAll(before, before.to - firstAt))
      .map(({ cluster, group, leastHeadroomMs }) => [JSON.stringify([cluster, group]), leastHeadroomMs]),
  );
  const groups = page.map(({ cluster, group, topic, ...row }) => ({
    cluster,
    group,
    topic,
    leastHeadroomSeconds: toSeconds(row.leastHeadroomMs),
    previousLeastHeadroomSeconds: toSeconds(leastBefore.get(JSON.stringify([cluster, group])) ?? null),
    worstRetentionUsed: row.mostRetentionUsed,
    worstStatus: row.worstStatus,
  }));
  return { groups, ...pageEnd(call.query, rows.length) };
}

function lateStart(period: TimeRange, growth: Growth | null | undefined): string | null {
  return growth && !coversAll(period, period.to - growth.from) ? toInstant(growth.from) : null;
}

export async function listTopicTrends(call: CallOf<'listTopicTrends'>): Answer<'listTopicTrends'> {
  const query = { ...trendQuery(call), topic: call.query.topic };
  const found = searched(await call.store.trends.growth(query), call.query.q);
  const largestFirst = sortKnown(found, (row) => row.sizeBytes, 'desc');
  const rows = sortKnown(largestFirst, (row) => row.growth?.bytes ?? null, call.query.dir ?? 'desc');
  const page = pageOf(rows, call.query);
  const before = periodBefore(query);
  const earlier = await call.store.trends.growth({ ...query, ...before, among: page });
  const growthBefore = new Map(earlier.map(({ cluster, topic, growth }) => [`${cluster} ${topic}`, growth]));
  const topics = page.map(({ cluster, topic, sizeBytes, deleted, growth }) => {
    const previous = growthBefore.get(`${cluster} ${topic}`);
    return {
      cluster,
      topic,
      sizeBytes,
      growthBytes: growth?.bytes ?? null,
      previousGrowthBytes: previous?.bytes ?? null,
      growthBytesPerDay: growth?.bytesPerDay ?? null,
      growthSince: lateStart(query, growth),
      previousGrowthSince: lateStart(before, previous),
      deleted,
    };
  });
  return { topics, ...pageEnd(call.query, rows.length) };
}

export async function listNearMisses(call: CallOf<'listNearMisses'>): Answer<'listNearMisses'> {
  const found = searched(await call.store.trends.nearMisses(trendQuery(call)), call.query.q);
  const rows = byLeastHeadroom(found, call.query.dir);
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
