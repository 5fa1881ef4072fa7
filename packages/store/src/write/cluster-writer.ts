import type { ClusterAssessment, GroupAssessment } from '@tideline/core';
import { unlessDamaged } from '../codec/bytes';
import type { Frame } from '../codec/frame';
import { batches, insertRows, placeholders, type SqlRow } from '../database/bulk';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { CLUSTER, GROUP } from '../records/current';
import { subscriptionPartitionsFrame, type Tick, topicPartitionsFrame, totalsFrame } from '../series/frames';
import { keyOf } from '../series/keys';
import { CLUSTER_METRICS, SUBSCRIPTION_METRICS, TOPIC_METRICS, VOLUME_METRICS } from '../series/metrics';
import { addToHour, emptyHour } from '../series/open-hour';
import { emptySparkline, extendSparkline } from '../series/sparkline';
import { isGap, startOf } from '../series/time';
import type { ClusterState } from '../types/current';
import type { Lease, PollRecord } from '../types/writes';
import { currentSubscriptionRow, currentTopicRow } from './current-rows';
import { LiveSeries, type Series, type SeriesName } from './live-series';

/** One poll of one series. */
export interface Sample {
  series: Series;
  totals: Frame;
  partitions: Frame | null;
  /** For topics and subscriptions, unless the poll is of the past. */
  currentRow: SqlRow | null;
}

const CLUSTER_INDEX = 0;

/** `samples` follows this order. */
function seriesNames({ topics, subscriptions, volumes }: ClusterAssessment): SeriesName[] {
  const names: SeriesName[] = [{ kind: 'cluster' }];
  for (const { broker, path } of volumes) names.push({ kind: 'volume', broker, path });
  for (const { topic, topicId } of topics) names.push({ kind: 'topic', topic, topicId });
  for (const { group, topic, topicId } of subscriptions)
    names.push({ kind: 'subscription', group, topic, topicId });
  return names;
}

/**
 * What the database holds of a cluster after its latest poll, so that the next need not read it back. It moves on
 * as a poll is written, and is worthless if that transaction fails.
 */
export class ClusterWriter {
  private tick: Tick = { times: [], intervals: [] };
  private groups: Map<string, { key: string; data: Buffer }> | null = null;

  private constructor(
    private readonly lease: Lease,
    private readonly series: LiveSeries,
    public lastPoll: number,
    private state: ClusterState | null,
  ) {}

  /** `kept` is used if the database has seen no poll since. */
  static async open(tx: Sql, lease: Lease, kept: ClusterWriter | undefined): Promise<ClusterWriter> {
    const [row] = await tx.query<{ lastPoll: number; state: Uint8Array | null }>(
      'SELECT "lastPoll", "state" FROM "Cluster" WHERE "id" = ?',
      [lease.clusterId],
    );
    const { lastPoll = 0, state: packed = null } = row ?? {};
    if (kept?.lastPoll === lastPoll && kept.lease.epoch === lease.epoch) return kept;
    const state = packed && unlessDamaged(() => CLUSTER.read(packed, lease.clusterId));
    return new ClusterWriter(lease, await LiveSeries.load(tx, lease), lastPoll, state);
  }

  /** Moves on to a poll. The samples are made one by one, so that a large cluster is never held twice. */
  async begin(tx: Sql, poll: PollRecord, age: 'current' | 'past'): Promise<Generator<Sample>> {
    const at = Math.round(poll.assessment.sampledAt);
    // A poll that overruns its interval delays the next, which is no gap.
    const intervalMs = Math.round(Math.max(poll.intervalMs, poll.elapsedMs));
    const { state } = this;
    const afterGap = !state || isGap(at - state.sampledAt, Math.max(intervalMs, state.intervalMs));
    const opensHour = !state || startOf('hour', state.sampledAt) !== startOf('hour', at);
    this.tick = { times: [at], intervals: [intervalMs] };
    this.lastPoll += 1;
    await this.series.keepOnly(tx, seriesNames(poll.assessment), at);
    return this.samples(poll.assessment, at, { afterGap, opensHour, current: age === 'current' });
  }

  /** Ends the poll: the sample of the cluster itself, which holds how long the poll took, and its `Poll` row. */
  end(poll: PollRecord, durationMs: number, sealed: boolean): { sample: Sample; pollRow: SqlRow } {
    const { topics, groups, subscriptions, losses, events, notices, limitChanges, ...summary } =
      poll.assessment;
    const partitions = topics.reduce((count, topic) => count + topic.partitions.length, 0);
    const segmentSources: ClusterState['segmentSources'] = {};
    for (const { segmentsSource: source } of topics) {
      if (source) segmentSources[source] = (segmentSources[source] ?? 0) + 1;
    }
    this.state = {
      ...summary,
      segmentSources,
      durationMs,
      intervalMs: poll.intervalMs,
      lastSuccessAt: summary.error === null ? summary.sampledAt : (this.state?.lastSuccessAt ?? null),
      counts: {
        topics: topics.length,
        partitions,
        groups: groups.length,
        subscriptions: subscriptions.length,
      },
    };
    const totals = totalsFrame(this.tick, CLUSTER_METRICS, { ...poll.assessment, durationMs });
    return {
      sample: { series: this.series.at(CLUSTER_INDEX), totals, partitions: null, currentRow: null },
      pollRow: {
        clusterId: this.lease.clusterId,
        number: this.lastPoll,
        sampledAt: Math.round(summary.sampledAt),
        intervalMs: Math.round(poll.intervalMs),
        durationMs: Math.round(durationMs),
        error: summary.error && toStoredText(summary.error),
        sealed,
      },
    };
  }

  async writeState(tx: Sql): Promise<void> {
    await tx.execute('UPDATE "Cluster" SET "lastPoll" = ?, "state" = ? WHERE "id" = ?', [
      this.lastPoll,
      this.state && CLUSTER.write(this.state),
      this.lease.clusterId,
    ]);
  }

  /** Writes only the groups that changed, which is few. */
  async writeGroups(tx: Sql, groups: readonly GroupAssessment[]): Promise<void> {
    const { cluster, clusterId } = this.lease;
    if (!this.groups) await tx.execute('DELETE FROM "CurrentGroup" WHERE "clusterId" = ?', [clusterId]);
    const before = this.groups ?? new Map<string, never>();
    const changed: SqlRow[] = [];
    this.groups = new Map();
    for (const group of groups) {
      const data = GROUP.write(group);
      const old = before.get(group.group);
      before.delete(group.group);
      const key = old?.key ?? keyOf.group({ cluster, group: group.group });
      // A copy of its own, or it would pin the whole pool that it was cut from.
      this.groups.set(
        group.group,
        old?.data.equals(data) ? old : { key, data: Buffer.alloc(data.length, data) },
      );
      if (this.groups.get(group.group) !== old) changed.push({ key, clusterId, data });
    }
    for (const keys of batches([...before.values()].map(({ key }) => key))) {
      await tx.execute(`DELETE FROM "CurrentGroup" WHERE "key" IN ${placeholders(keys)}`, keys);
    }
    await insertRows(tx, 'CurrentGroup', changed, ['key']);
  }

  private *samples(
    assessment: ClusterAssessment,
    at: number,
    { afterGap, opensHour, current }: Record<'afterGap' | 'opensHour' | 'current', boolean>,
  ): Generator<Sample> {
    const { tick } = this;
    let index = CLUSTER_INDEX;
    for (const volume of assessment.volumes) {
      const series = this.series.at(++index);
      yield { series, totals: totalsFrame(tick, VOLUME_METRICS, volume), partitions: null, currentRow: null };
    }
    const internal = new Set<string>();
    for (const topic of assessment.topics) {
      const series = this.series.at(++index);
      if (topic.internal) internal.add(topic.topic);
      yield {
        series,
        totals: totalsFrame(tick, TOPIC_METRICS, topic),
        partitions: topicPartitionsFrame(tick, topic),
        currentRow: current ? currentTopicRow(series, topic) : null,
      };
    }
    for (const subscription of assessment.subscriptions) {
      const series = this.series.at(++index);
      series.sparkline ??= emptySparkline(at);
      extendSparkline(series.sparkline, at, subscription.retentionUsed, afterGap);
      if (opensHour) series.hour = emptyHour();
      addToHour(series.hour, subscription);
      yield {
        series,
        totals: totalsFrame(tick, SUBSCRIPTION_METRICS, subscription),
        partitions: subscriptionPartitionsFrame(tick, subscription),
        currentRow: current
          ? currentSubscriptionRow(series, subscription, internal.has(subscription.topic))
          : null,
      };
    }
  }
}
