import { DAY, HOUR, MINUTE } from '@tideline/core';
import type { SimulatedCluster } from '../simulated/cluster';
import { during, noise } from '../simulated/traffic';
import type { Incident } from './seed-polls';
import { GIB, shopTraffic } from './shop-traffic';

/** Broker 2 has the small disk, which the telemetry fills within a day of `now`. */
export function analyticsVolumeBytes(broker: number): number {
  return (broker === 2 ? 320 : 600) * GIB;
}

/** A cluster whose trouble is its disks and its settings more than its readers. */
export function stageAnalytics(cluster: SimulatedCluster, now: number): Incident[] {
  const telemetry = cluster.addTopic({
    name: 'device-telemetry',
    partitions: 6,
    replicas: 2,
    writeRate: (at) => 500 * noise(at, 7, 0.05),
    recordBytes: 400,
    retentionMs: 12 * HOUR,
  });
  // One device with a wrong clock: its record keeps every later segment from expiring.
  cluster.schedule(now - 4 * DAY, () => telemetry.write(1, -365 * DAY));
  cluster.addGroup({ id: 'flink-device-rollups', topics: ['device-telemetry'], type: 'manual' });

  cluster.addTopic({
    name: 'search-queries',
    partitions: 4,
    replicas: 3,
    skew: [5, 0.6, 0.5, 0.6],
    writeRate: shopTraffic(10, now, 8),
    recordBytes: 250,
    retentionMs: 4 * DAY,
    segmentMs: DAY,
  });
  const backAt = now - 5.4 * DAY;
  const readRate = during(now - 8 * DAY, backAt, 0, 60);
  cluster.addGroup({ id: 'warehouse-loader', topics: ['search-queries'], readRate });

  cluster.addGroup({
    id: 'lake-loader',
    topics: ['search-queries'],
    type: 'spark',
    commitIntervalMs: MINUTE,
  });

  // Nobody commits on it, and its week-long segments keep a day's retention for eight.
  cluster.addTopic({ name: 'debug-events', partitions: 2, replicas: 2, writeRate: 1, retentionMs: DAY });
  return [{ from: backAt - 4 * HOUR, to: backAt + 6 * HOUR }];
}
