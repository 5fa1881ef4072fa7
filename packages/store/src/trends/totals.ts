import { leastKnown, sumKnown } from '@tideline/core';
import { orNull } from '../codec/frame';
import { Filter } from '../read/filter';
import { totalReadings } from '../read/readings';
import { readSeriesHistory } from '../read/series-history';
import { CLUSTER_METRICS } from '../series/metrics';
import { startOf } from '../series/time';
import type { TimeRange } from '../types/common';
import type { NearMiss, PeriodTotals, TrendDay, TrendTotals } from '../types/trends';
import { nearMisses } from './near-misses';
import { difference, groupsOf, seriesInScope, type TrendScope } from './periods';

const COLUMNS = ['sizeBytesFirst', 'sizeBytes', 'diskBytes', 'leastHeadroomMsMin'];
const METRICS = COLUMNS.flatMap((column) => CLUSTER_METRICS.filter(({ name }) => column.startsWith(name)));

/** A day of one cluster, or a poll that is not sealed yet. */
interface ClusterReading {
  key: string;
  day: number;
  firstSizeBytes: number | null;
  sizeBytes: number | null;
  diskBytes: number | null;
  leastHeadroomMs: number | null;
}

interface LossRow {
  openedAt: number;
  lostOffsets: string;
}

/** In time order for each cluster. */
async function clusterReadings(scope: TrendScope, range: TimeRange): Promise<ClusterReading[]> {
  const filter = seriesInScope(scope, 'cluster');
  const series = await scope.sql.query<{ key: string }>(
    `SELECT s."key" FROM "Series" s WHERE ${filter.sql}`,
    filter.values,
  );
  const readings: ClusterReading[] = [];
  for (const { key } of series) {
    const request = {
      ...range,
      kind: 'cluster',
      key,
      resolution: 'day',
      part: 'totals',
      rollupColumns: COLUMNS,
    } as const;
    const history = await readSeriesHistory(scope.sql, request);
    for (const { lastAt, values } of totalReadings(history, METRICS, COLUMNS, range)) {
      const [firstSizeBytes = null, sizeBytes = null, diskBytes = null, leastHeadroomMs = null] =
        values.map(orNull);
      readings.push({
        key,
        day: startOf('day', lastAt),
        firstSizeBytes,
        sizeBytes,
        diskBytes,
        leastHeadroomMs,
      });
    }
  }
  return readings;
}

function readLosses(scope: TrendScope): Promise<LossRow[]> {
  const filter = new Filter()
    .cluster('"clusterId"', scope.cluster)
    .add('"openedAt" >= ? AND NOT "markersOnly"', scope.earliest);
  return scope.sql.query(`SELECT "openedAt", "lostOffsets" FROM "Loss" WHERE ${filter.sql}`, filter.values);
}

/** Each cluster's known values. */
function byCluster(
  readings: readonly ClusterReading[],
  field: 'firstSizeBytes' | 'sizeBytes' | 'diskBytes',
): number[][] {
  return groupsOf(readings, ({ key }) => key).map((ofCluster) =>
    ofCluster.flatMap((reading) => reading[field] ?? []),
  );
}

function totalAtEnd(readings: readonly ClusterReading[], field: 'sizeBytes' | 'diskBytes'): number | null {
  return sumKnown(byCluster(readings, field), (values) => values.at(-1) ?? null);
}

function toDay(readings: [ClusterReading, ...ClusterReading[]], losses: readonly LossRow[]): TrendDay {
  const { day } = readings[0];
  return {
    day,
    sizeBytes: totalAtEnd(readings, 'sizeBytes'),
    diskBytes: totalAtEnd(readings, 'diskBytes'),
    leastHeadroomMs: leastKnown(readings, (reading) => reading.leastHeadroomMs),
    losses: losses.filter(({ openedAt }) => startOf('day', openedAt) === day).length,
  };
}

function toTotals(
  range: TimeRange,
  all: { readings: ClusterReading[]; losses: LossRow[]; misses: NearMiss[] },
): PeriodTotals {
  const within = (at: number): boolean => at >= range.from && at <= range.to;
  const readings = all.readings.filter(({ day }) => within(day));
  const losses = all.losses.filter(({ openedAt }) => within(openedAt));
  const sizeBytes = totalAtEnd(readings, 'sizeBytes');
  return {
    ...range,
    daysWithHistory: new Set(readings.map(({ day }) => day)).size,
    sizeBytes,
    growthBytes: difference(
      sizeBytes,
      sumKnown(byCluster(readings, 'firstSizeBytes'), (values) => values[0] ?? null),
    ),
    nearMisses: all.misses.filter(({ to }) => within(to)).length,
    losses: losses.length,
    lostOffsets: losses.reduce((sum, loss) => sum + BigInt(loss.lostOffsets), 0n),
  };
}

export async function trendTotals(scope: TrendScope, now: number): Promise<TrendTotals> {
  const readings = await clusterReadings(scope, { from: scope.earliest, to: now });
  const all = { readings, losses: await readLosses(scope), misses: await nearMisses(scope) };
  return {
    period: toTotals({ from: scope.from, to: now }, all),
    before: toTotals({ from: scope.earliest, to: scope.from - 1 }, all),
    days: groupsOf(readings, ({ day }) => day)
      .map((ofDay) => toDay(ofDay, all.losses))
      .sort((a, b) => a.day - b.day),
  };
}
