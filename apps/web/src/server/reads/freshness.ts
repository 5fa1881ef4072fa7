import { type ApiClusterHealth, type PolledCluster, presentReportCluster, toSeconds } from '@tideline/api';
import { type Exposure, SECOND, type Status, type SubscriptionAssessment } from '@tideline/core';
import type { ClusterReport, ClusterState } from '@tideline/store';
import { isStale, staleMessage } from '@tideline/store';

function errorOf(cluster: ClusterState, now: number): string | null {
  return isStale(cluster, now) ? staleMessage(cluster) : cluster.error;
}

/** An old verdict of danger stands, and an old verdict of health does not. */
export function staleStatus(status: Status): Status {
  return status === 'ok' || status === 'recovering' ? 'unknown' : status;
}

const RUN_DOWN_STEP_MS = 5 * SECOND;

/**
 * How much of a stale cluster's time left has passed; null while it is fresh. It moves in steps, so that a report can
 * be kept for one, and ahead of the clock, so that it never promises time that is gone.
 */
export function runDownMs(cluster: ClusterState, now: number): number | null {
  if (!isStale(cluster, now)) return null;
  return Math.max(0, Math.ceil(now / RUN_DOWN_STEP_MS) * RUN_DOWN_STEP_MS - cluster.sampledAt);
}

/** What can still be said of the latest poll. The group may have stopped right after it, so its time runs down. */
export function asOf<Figures extends Exposure>(
  figures: Figures,
  cluster: ClusterState,
  now: number,
): Figures {
  const passedMs = runDownMs(cluster, now);
  if (passedMs === null) return figures;
  const left = (ms: number | null): number | null => (ms === null ? null : Math.max(0, ms - passedMs));
  return {
    ...figures,
    status: staleStatus(figures.status),
    reason: staleMessage(cluster),
    activity: 'unknown',
    headroomMs: left(figures.headroomMs),
    bareHeadroomMs: left(figures.bareHeadroomMs),
    timeToLossMs: left(figures.timeToLossMs),
  };
}

export function subscriptionAsOf(
  subscription: SubscriptionAssessment,
  cluster: ClusterState,
  now: number,
): SubscriptionAssessment {
  const partitions = subscription.partitions.map((partition) => asOf(partition, cluster, now));
  return { ...asOf(subscription, cluster, now), partitions };
}

export function polledClusters(reports: readonly ClusterReport[], now: number): PolledCluster[] {
  return reports.map((report) => ({
    assessment: {
      ...report,
      error: errorOf(report, now),
      subscriptions: report.subscriptions.map((subscription) => subscriptionAsOf(subscription, report, now)),
    },
    pollMs: report.durationMs,
  }));
}

export function clusterHealth(cluster: ClusterState, now: number): ApiClusterHealth {
  const whilePolled = cluster.error === null ? 'fresh' : 'unreachable';
  return {
    ...presentReportCluster(cluster, cluster.durationMs),
    error: errorOf(cluster, now),
    intervalSeconds: toSeconds(cluster.intervalMs),
    freshness: isStale(cluster, now) ? 'stale' : whilePolled,
  };
}
