import { HOUR, MINUTE } from '@tideline/core';
import type { SimulatedCluster } from '@tideline/lab/simulated';

// The fixtures hold this story as far as UPGRADE_AT, so it must not change.

export const START_AT = Date.UTC(2026, 2, 2);
export const FIRST_POLL_AT = START_AT + 12 * HOUR;
export const UPGRADE_AT = FIRST_POLL_AT + 3 * HOUR;
export const INTERVAL_MS = 10 * MINUTE;

export function configFor(hookUrl: string, pagerUrl: string): object {
  return {
    interval: '10m',
    channels: [
      { name: 'hook', type: 'webhook', url: hookUrl },
      { name: 'pager', type: 'pagerduty', url: pagerUrl, routingKey: 'k'.repeat(32) },
    ],
    alerts: { repeat: '7d' },
  };
}

/** Each group is named for what it is at the upgrade. Both topics keep ten hours. */
export function stageStory(cluster: SimulatedCluster): void {
  const settings = { partitions: 2, retentionMs: 10 * HOUR, segmentMs: 30 * MINUTE };
  cluster.addTopic({ name: 'orders', writeRate: 1, ...settings });
  const archive = cluster.addTopic({ name: 'archive', ...settings });

  const stop = (id: string, hoursBefore: number, members: number) => {
    const group = cluster.addGroup({ id, topics: ['orders'] });
    cluster.schedule(UPGRADE_AT - hoursBefore * HOUR, () => group.set({ readRate: 0, members }));
    return group;
  };
  cluster.addGroup({ id: 'healthy', topics: ['orders'] });
  stop('dead-at-first-sight', 15, 0);
  stop('dormant-and-losing', 11.5, 0);
  stop('dormant-and-critical', 8.5, 0);
  for (const id of ['losing', 'losing-acknowledged', 'losing-silenced']) stop(id, 11.5, 1);
  stop('critical', 8.5, 1);
  stop('critical-undelivered', 8.1, 1);
  stop('warned', 6, 1);
  const recovered = stop('recovered', 10.5, 1);
  cluster.schedule(UPGRADE_AT - HOUR, () => recovered.set({ readRate: 1e6 }));

  // It commits on the first partition only. The second has had records deleted, and holds others.
  cluster.addGroup({ id: 'partial', topics: ['archive'] });
  archive.write(100);
  cluster.schedule(FIRST_POLL_AT - HOUR, () => archive.write(100));
  const read = cluster.read.bind(cluster);
  cluster.read = async (request) => {
    const snapshot = await read(request);
    const partial = snapshot.groups.find(({ id }) => id === 'partial');
    if (partial?.commits) partial.commits = partial.commits.filter(({ partition }) => partition === 0);
    return snapshot;
  };
}
