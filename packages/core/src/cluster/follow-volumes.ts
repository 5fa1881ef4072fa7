import type { Poll } from '../model/poll';
import type { VolumeSnapshot } from '../model/snapshot';
import type { ClusterMemory } from './cluster-memory';

/** A volume whose broker does not answer stays listed as unknown, so that its alert does not resolve. */
export function followVolumes({ facts }: ClusterMemory, poll: Poll): VolumeSnapshot[] {
  const { volumes, error, topics } = poll.snapshot;
  const answered = new Set(volumes.map(({ broker }) => broker));
  const listed = new Set(poll.snapshot.brokers.map(({ id }) => id));
  // A broker that has left the cluster's metadata is retired once every partition has a leader without it.
  const leaderless = (): boolean =>
    topics.some((topic) => topic.partitions.some(({ leader }) => leader === null));
  const silent = facts.volumes.filter(
    ({ broker }) => !answered.has(broker) && (error || listed.has(broker) || leaderless()),
  );
  const all = [
    ...volumes,
    ...silent.map((volume) => ({
      ...volume,
      totalBytes: null,
      freeBytes: null,
      error: error ?? 'The broker did not report this volume.',
    })),
  ];
  facts.volumes = all.map(({ broker, path }) => ({ broker, path }));
  return all;
}
