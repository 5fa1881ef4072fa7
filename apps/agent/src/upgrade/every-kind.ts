import { HOUR, MINUTE } from '@tideline/core';
import type { SimulatedCluster } from '@tideline/lab/simulated';
import { FIRST_POLL_AT, UPGRADE_AT } from './story';

export const EVERY_KIND_CLUSTER = { volumeBytes: 2e9, commitRetentionMs: 2 * HOUR };

/** The second fixture's story, in which every kind of alert, event and loss is stored. It must not change. */
export function stageEveryKind(cluster: SimulatedCluster): void {
  const at = (minutes: number, change: () => void): void =>
    cluster.schedule(FIRST_POLL_AT + minutes * MINUTE, change);
  const stoppedOn = (name: string, limits: object = {}) => {
    const topic = cluster.addTopic({ name, writeRate: 1, segmentMs: 30 * MINUTE, ...limits });
    const group = cluster.addGroup({ id: name, topics: [name] });
    at(15, () => group.set({ readRate: 0, members: 1 }));
    return { topic, group };
  };
  cluster.addTopic({ name: 'filling', writeRate: 30, retentionMs: 'unlimited' });
  const expiring = cluster.addGroup({ id: 'expiring', topics: ['filling'] });
  at(15, () => expiring.set({ readRate: 0, members: 0 }));
  stoppedOn('by-size', { retentionBytes: 3e6, segmentBytes: 1e6 });

  const byTime = stoppedOn('by-time', { retentionMs: HOUR });
  at(35, () => byTime.topic.set({ retentionMs: 2 * HOUR }));
  at(55, () => byTime.topic.set({ retentionMs: HOUR }));
  at(135, () => byTime.group.set({ readRate: 100, reset: 'latest' }));

  const purged = stoppedOn('purged');
  at(45, () => purged.topic.deleteRecords(0, purged.topic.logs[0]?.end ?? 0));

  // 0.1.0's simulated topics could not grow, so this one's second partition is hidden at first.
  cluster.addTopic({ name: 'grown', partitions: 2 });
  const read = cluster.read.bind(cluster);
  cluster.read = async (request) => {
    const snapshot = await read(request);
    const grown = snapshot.topics.find(({ name }) => name === 'grown');
    if (grown && cluster.now < FIRST_POLL_AT + HOUR) grown.partitions = grown.partitions.slice(0, 1);
    return snapshot;
  };

  stoppedOn('deleted');
  at(45, () => cluster.deleteTopic('deleted'));
  stoppedOn('recreated');
  at(45, () => {
    cluster.deleteTopic('recreated');
    cluster.addTopic({ name: 'recreated' });
  });

  cluster.addTopic({ name: 'orders', writeRate: 1, retentionMs: 10 * HOUR });
  const recovered = cluster.addGroup({ id: 'recovered', topics: ['orders'], readRate: 10 });
  at(45, () => recovered.seek('earliest'));
  cluster.schedule(UPGRADE_AT - 35 * MINUTE, () => Object.assign(cluster, { unreachable: true }));
}
