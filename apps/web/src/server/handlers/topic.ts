import { presentEvent, presentTopic, presentTopicPartition } from '@tideline/api';
import { clusterHealth } from '../reads/freshness';
import { findTopic } from '../reads/lookup';
import { pageEnd, pageOf } from '../reads/paging';
import type { Answer, CallOf } from './handler';

const CONFIG_HISTORY = {
  kinds: ['config-changed', 'raise-reverted', 'partitions-added', 'topic-recreated'],
  limit: 100,
} as const;

export async function getTopic({ store, config, query, now }: CallOf<'getTopic'>): Answer<'getTopic'> {
  const [{ cluster, topic }, events] = await Promise.all([
    findTopic(store, query),
    store.history.events({ ...query, ...CONFIG_HISTORY }),
  ]);
  return {
    cluster: clusterHealth(cluster, now),
    topic: presentTopic(query.cluster, topic, topic.partitions.length, config.teams),
    partitions: topic.partitions.map(presentTopicPartition),
    configHistory: events.items.map((event) => presentEvent(event.cluster, event)),
  };
}

export async function listTopicPartitions({
  store,
  query,
}: CallOf<'listTopicPartitions'>): Answer<'listTopicPartitions'> {
  const { partitions } = (await findTopic(store, query)).topic;
  return {
    partitions: pageOf(partitions, query).map(presentTopicPartition),
    ...pageEnd(query, partitions.length),
  };
}
