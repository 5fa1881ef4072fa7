import {
  type ClusterSnapshot,
  type GroupSnapshot,
  type PartitionSnapshot,
  type Position,
  partitionOf,
} from '../model/snapshot';
import type { ClusterSource } from '../model/source';

/**
 * Commits are read before the offsets. A reader that commits and purges in between seems to be behind the start,
 * so such a commit is read again before it counts.
 */
export async function refreshStaleCommits(
  source: ClusterSource,
  snapshot: ClusterSnapshot,
  timeoutMs: number,
): Promise<void> {
  const topics = new Map(snapshot.topics.map((topic) => [topic.name, topic]));
  const logOf = ({ topic, partition }: Position): PartitionSnapshot | undefined =>
    partitionOf(topics.get(topic), partition);
  const isBehindStart = (commit: Position): boolean => commit.offset < (logOf(commit)?.start ?? 0n);
  const first = new Map<GroupSnapshot, Position[]>();
  for (const group of snapshot.groups)
    if (group.commits?.some(isBehindStart)) first.set(group, group.commits);
  if (first.size === 0) return;

  await source.rereadCommits([...first.keys()], timeoutMs);
  for (const [group, commits] of first) {
    if (!group.commits) continue;
    const again = new Map(
      group.commits.map(({ topic, partition, offset }) => [`${topic} ${partition}`, offset]),
    );
    group.commits = commits.map((commit) => {
      const offset = again.get(`${commit.topic} ${commit.partition}`);
      if (offset === undefined || !isBehindStart(commit)) return commit;
      // The end is now the older reading, and a commit beyond it would count as a fault.
      const { start = null, end = null } = logOf(commit) ?? {};
      const limit = start !== null && end !== null && end > start ? end : (start ?? offset);
      return { ...commit, offset: offset < limit ? offset : limit };
    });
  }
}
