import {
  type ApiPartitionPoint,
  type ApiTopicPoint,
  presentAlertPeriod,
  presentEvent,
  toInstant,
  toSeconds,
} from '@tideline/api';
import { isOfTeam } from '@tideline/core';
import {
  type ChartRange,
  type PartitionPoint,
  pageOfThose,
  type StoredEvent,
  type TimeRange,
  type TopicPoint,
} from '@tideline/store';
import { checkedRange, presentRange } from '../reads/range';
import { MAX_MARKS, presentFrame, readMarks, readSubscriptionSeries } from '../reads/series';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

function chartRange(query: TimeRange & { points: number }): ChartRange {
  return { ...checkedRange(query), maxPoints: query.points };
}

export function getSubscriptionSeries({
  store,
  query,
}: CallOf<'getSubscriptionSeries'>): Answer<'getSubscriptionSeries'> {
  const { cluster, group, topic } = query;
  return readSubscriptionSeries(store, { cluster, group, topic }, chartRange(query));
}

function presentPartitionPoint({
  at,
  sizeBytes,
  segments,
  writeBytesPerSecond,
}: PartitionPoint): ApiPartitionPoint {
  return { at: toInstant(at), sizeBytes, segments, writeBytesPerSecond };
}

/** A partition's point has none of the figures that only a whole topic has. */
function presentTopicPoint(point: PartitionPoint & Partial<TopicPoint>): ApiTopicPoint {
  return {
    ...presentPartitionPoint(point),
    writeRecordsPerSecond: point.writeRecordsPerSecond ?? null,
    diskBytes: point.diskBytes ?? null,
    largestPartitionBytes: point.largestPartitionBytes ?? null,
    oldestRecordAgeSeconds: toSeconds(point.oldestRecordAgeMs ?? null),
    retentionSeconds: toSeconds(point.retentionMs ?? null),
    retentionBytes: point.retentionBytes ?? null,
    partitionCount: point.partitionCount ?? null,
  };
}

export async function getTopicSeries({ store, query }: CallOf<'getTopicSeries'>): Answer<'getTopicSeries'> {
  const key = { cluster: query.cluster, topic: query.topic };
  const range = chartRange(query);
  const chosen = query.partition === undefined ? query.partitions : [query.partition];
  const [total, { partitions, damaged }, marks] = await Promise.all([
    store.charts.topic(key, range),
    chosen?.length === 0 ? { partitions: [], damaged: [] } : store.charts.partitions(key, range, chosen),
    readMarks(store, key, range),
  ]);
  const main =
    query.partition === undefined ? total : { ...total, points: partitions[0]?.points ?? [], damaged };
  return {
    ...presentFrame(main),
    points: main.points.map(presentTopicPoint),
    partitions: partitions.map((one) => ({ ...one, points: one.points.map(presentPartitionPoint) })),
    damagedInPartitions: damaged.map(presentRange),
    ...marks,
  };
}

export async function getVolumeSeries({
  store,
  query,
}: CallOf<'getVolumeSeries'>): Answer<'getVolumeSeries'> {
  const { cluster, broker, path, from, to } = query;
  const [chart, alerts] = await Promise.all([
    store.charts.volume({ cluster, broker, path }, chartRange(query)),
    store.alerts.list({ cluster, kind: 'volume-filling', from, to, limit: MAX_MARKS }),
  ]);
  return {
    ...presentFrame(chart),
    points: chart.points.map(({ at, usedBytes, totalBytes, timeToFullMs }) => ({
      at: toInstant(at),
      usedBytes,
      totalBytes,
      timeToFullSeconds: toSeconds(timeToFullMs),
    })),
    alertPeriods: alerts.items
      .filter(({ volume }) => volume?.broker === broker && volume.path === path)
      .map(presentAlertPeriod)
      .reverse(),
  };
}

export async function listEvents({ store, config, query }: CallOf<'listEvents'>): Answer<'listEvents'> {
  const team = chosenTeam({ config, query });
  const { items, nextCursor } = await (team
    ? pageOfThose<StoredEvent>(
        (event) => isOfTeam(team, event),
        query,
        (page) => store.history.events({ ...query, ...page }),
      )
    : store.history.events(query));
  return { events: items.map((event) => presentEvent(event.cluster, event)), nextCursor };
}
