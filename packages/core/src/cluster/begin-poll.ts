import { leastKnown } from '../math/aggregate';
import type { Poll } from '../model/poll';
import type { SourceReading } from '../model/reader';
import type { AssessmentPolicy } from '../model/settings';
import { type ClusterSnapshot, failedSnapshot } from '../model/snapshot';
import { WEEK } from '../text/duration';
import type { ClusterMemory } from './cluster-memory';
import { joinReaders } from './outside-readers';

const DEFAULT_COMMIT_RETENTION_MS = WEEK;

/** Takes in the facts of the cluster itself, and gathers what the other steps read. */
export function beginPoll(
  cluster: ClusterMemory,
  read: ClusterSnapshot,
  readings: readonly SourceReading[],
  policy: AssessmentPolicy,
): Poll {
  const { facts, cold } = cluster;
  facts.clusterId ??= read.clusterId;
  const snapshot = refuseOtherCluster(read, facts.clusterId, policy.cluster.name);
  facts.commitRetentionMs =
    leastKnown(snapshot.brokers, (broker) => broker.commitRetentionMs) ?? facts.commitRetentionMs;
  cluster.cold &&= snapshot.error !== null;
  const { readers, outside, problems } = joinReaders(cluster, snapshot, readings, policy.cluster);
  return {
    now: snapshot.sampledAt,
    snapshot: { ...snapshot, problems: [...snapshot.problems, ...problems] },
    readers,
    outside,
    policy,
    cold,
    commitRetention: {
      ms: facts.commitRetentionMs ?? DEFAULT_COMMIT_RETENTION_MS,
      assumed: facts.commitRetentionMs === null,
    },
  };
}

/** Another cluster's offsets, held against this one's history, would show as losses and rewinds. */
function refuseOtherCluster(
  snapshot: ClusterSnapshot,
  knownId: string | null,
  name: string,
): ClusterSnapshot {
  if (snapshot.clusterId === null || snapshot.clusterId === knownId) return snapshot;
  return failedSnapshot(
    `The history of "${name}" belongs to Kafka cluster ${knownId}, but these brokers are cluster ${snapshot.clusterId}. Give the new cluster another name in the config, or use another --database.`,
    snapshot.sampledAt,
  );
}
