import type { PartitionSnapshot, ReplicaSnapshot, VolumeSnapshot } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import type { Deadline } from '../cluster/deadline';
import { Failure } from '../cluster/failure';
import type { Reading } from '../cluster/reading';
import { DescribeLogDirs } from '../messages';
import type { ResponseOf } from '../wire/api';
import { ErrorCode, errorName } from '../wire/error-codes';
import { forEachAnswer, type PartitionBatch } from './partition-batch';

type Directory = ResponseOf<typeof DescribeLogDirs>['directories'][number];

export interface StorageView {
  access: 'granted' | 'denied' | 'unsupported' | 'unanswered';
  volumes: VolumeSnapshot[];
  holdsLogs: boolean;
}

/** Sets the size of this broker's replica of each partition in the batch, or of all when it is null. */
export async function readLogDirs(
  reading: Reading,
  link: BrokerLink,
  batch: PartitionBatch | null,
  deadline: Deadline,
): Promise<StorageView> {
  const topics = batch?.map(({ topic, partitions }) => ({
    name: topic.name,
    partitions: partitions.map(({ partition }) => partition),
  }));
  const reply = await link.send(DescribeLogDirs, { topics: topics ?? null }, deadline);
  if (reply instanceof Failure) {
    if (reply.stage === 'unsupported') return withheld(reading, 'unsupported', reply.reason);
    return { access: 'unanswered', volumes: [], holdsLogs: false };
  }
  // Before version 3 a refusal has no error code: it is a broker without directories.
  const silentlyRefused = reply.errorCode === ErrorCode.NONE && reply.directories.length === 0;
  if (silentlyRefused || reply.errorCode === ErrorCode.CLUSTER_AUTHORIZATION_FAILED) {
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
  for (const { path, topics: held } of reply.directories)
    forEachAnswer(reading, held, recordSize, { broker: link.id, path });
  return {
    access: 'granted',
    volumes: reply.directories.map((directory) => toVolume(reading, link.id, directory)),
    holdsLogs: reply.directories.some((directory) => directory.topics.length > 0),
  };
}

export function mergeStorageViews(views: readonly StorageView[]): StorageView {
  return {
    access: views.find(({ access }) => access !== 'unanswered')?.access ?? 'unanswered',
    volumes: views.flatMap(({ volumes }) => volumes),
    holdsLogs: views.some(({ holdsLogs }) => holdsLogs),
  };
}

function withheld(reading: Reading, access: 'denied' | 'unsupported', reason: string): StorageView {
  reading.problems.add('coverage-gap', 'sizes', `Partition and volume sizes are unavailable: ${reason}`);
  return { access, volumes: [], holdsLogs: false };
}

function recordSize(
  partition: PartitionSnapshot,
  { sizeBytes, future }: Directory['topics'][number]['partitions'][number],
  { broker, path }: Pick<ReplicaSnapshot, 'broker' | 'path'>,
): void {
  // A future replica is the copy under way to another directory of the same broker.
  if (future || sizeBytes < 0) return;
  const replica = { broker, path, sizeBytes };
  partition.replicas = partition.replicas.length === 0 ? [replica] : withReplica(partition.replicas, replica);
}

function withReplica(replicas: readonly ReplicaSnapshot[], replica: ReplicaSnapshot): ReplicaSnapshot[] {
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
