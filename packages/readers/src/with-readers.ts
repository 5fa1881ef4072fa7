import type { ClusterSource } from '@tideline/core';
import type { ReaderSource } from './source';
import { SourceWatch } from './source-watch';

/** The same cluster, with the readers that these sources find. */
export function withReaders(cluster: ClusterSource, sources: readonly ReaderSource[]): ClusterSource {
  const watches = sources.map((source) => new SourceWatch(source));
  const { changeLimits } = cluster;
  return {
    simulated: cluster.simulated,
    read: (request) => cluster.read(request),
    findOffsets: (queries, timeoutMs) => cluster.findOffsets(queries, timeoutMs),
    rereadCommits: (groups, timeoutMs) => cluster.rereadCommits(groups, timeoutMs),
    ...(changeLimits && { changeLimits: changeLimits.bind(cluster) }),
    async readOutside(waitMs) {
      const readings = await Promise.all([
        cluster.readOutside?.(waitMs) ?? [],
        ...watches.map((watch) => watch.take(waitMs)),
      ]);
      return readings.flat();
    },
    close() {
      for (const watch of watches) watch.close();
      return cluster.close();
    },
  };
}
