import type { ReplicaSnapshot, VolumeSnapshot } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import type { DescribeLogDirs } from '../messages';
import type { ResponseOf } from '../wire/api';
import { ErrorCode, errorName } from '../wire/error-codes';
import { forEachAnswer, type PartitionBatch } from './partition-batch';
import type { SizeRequests } from './size-requests';

type Reply = ResponseOf<typeof DescribeLogDirs>;
type Directory = Reply['directories'][number];

export interface StorageView {
  access: 'granted' | 'denied' | 'unsupported' | 'unanswered';
  volumes: VolumeSnapshot[];
  holdsLogs: boolean;
}

/** Sets the size of this broker's replica of each partition in the batch, or of all when it is null. */
export async function readLogDirs(
  reading: Reading,
  requests: SizeRequests,
  link: BrokerLink,
  batch: PartitionBatch | null,
  limit: TimeLimit,
): Promise<StorageView> {
  const topics = batch?.map(({ topic, partitions }) => ({
    name: topic.name,
    partitions: partitions.map(({ partition }) => partition),
  }));
  const reply = await requests.send(link, { topics: topics ?? null }, limit);
  if (reply instanceof Failure) {
    if (reply.stage === 'unsupported') return withheld(reading, 'unsupported', reply.reason);
    forgetSizes(reading, link, batch);
    return { access: 'unanswered', volumes: [], holdsLogs: false };
  }
  if (isRefusal(reply)) {
    return withheld(
      reading,
      'denied',
      'the Describe ACL on the cluster is missing, or the provider withholds them',
    );
  }
  if (reply.errorCode !== ErrorCode.NONE) {
    return withheld(
      reading,
      'unsupported',
      `DescribeLogDirs was answered with ${errorName(reply.errorCode)}`,
    );
  }
  const local = reply.directories.filter((directory) => !isRemote(directory));
  for (const { path, topics: held } of local) {
    forEachAnswer(reading, held, (partition, { sizeBytes, future }) => {
      // A future replica is the copy under way to another directory of the same broker.
      if (future || sizeBytes < 0) return;
      partition.replicas = withReplica(partition.replicas, { broker: link.id, path, sizeBytes });
    });
  }
  return {
    access: 'granted',
    volumes: local.map((directory) => toVolume(reading, link.id, directory)),
    holdsLogs: reply.directories.some((directory) => directory.topics.length > 0),
  };
}

/**
 * Before version 3 a refusal has no error code: it is a broker without directories. Redpanda's is an empty local
 * directory and an empty remote one, which it leaves out of a real answer.
 */
export function isRefusal({ errorCode, directories }: Reply): boolean {
  if (errorCode !== ErrorCode.NONE) return errorCode === ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
  if (directories.length === 0) return true;
  return directories.some(isRemote) && directories.every(({ topics }) => topics.length === 0);
}

/** Redpanda lists its bucket as a directory. */
function isRemote({ path }: Directory): boolean {
  return path.startsWith('remote://');
}

export function mergeStorageViews(views: readonly StorageView[]): StorageView {
  const answers = views.map(({ access }) => access).filter((access) => access !== 'unanswered');
  return {
    access: answers.find((access) => access !== 'granted') ?? answers[0] ?? 'unanswered',
    volumes: views.flatMap(({ volumes }) => volumes),
    holdsLogs: views.some(({ holdsLogs }) => holdsLogs),
  };
}

function withheld(reading: Reading, access: 'denied' | 'unsupported', reason: string): StorageView {
  reading.problems.add('coverage-gap', 'sizes', `Partition and volume sizes are unavailable: ${reason}`);
  return { access, volumes: [], holdsLogs: false };
}

/** A size is asked for again because it does not belong with the offsets, so the old one cannot stand in. */
function forgetSizes(reading: Reading, link: BrokerLink, batch: PartitionBatch | null): void {
  for (const { partitions } of batch ?? reading.topics.values()) {
    for (const each of partitions) each.replicas = each.replicas.filter(({ broker }) => broker !== link.id);
  }
}

function withReplica(replicas: readonly ReplicaSnapshot[], replica: ReplicaSnapshot): ReplicaSnapshot[] {
  if (replicas.length === 0) return [replica];
  const others = replicas.filter(({ broker }) => broker !== replica.broker);
  return others.concat(replica).sort((a, b) => a.broker - b.broker);
}

function toVolume({ problems }: Reading, broker: number, directory: Directory): VolumeSnapshot {
  const { path, errorCode, totalBytes, usableBytes } = directory;
  if (errorCode !== ErrorCode.NONE) {
    const error = `Log directory ${path} of broker ${broker} is offline (${errorName(errorCode)})`;
    problems.add('unreachable', 'volumes', error);
    return { broker, path, totalBytes: null, freeBytes: null, error };
  }
  if (totalBytes <= 0 || usableBytes < 0) {
    const error = 'Total and free disk space are unavailable: brokers report them from Kafka 3.3';
    problems.add('coverage-gap', 'volumes', error);
    return { broker, path, totalBytes: null, freeBytes: null, error };
  }
  return { broker, path, totalBytes, freeBytes: usableBytes, error: null };
}
