import { type ApiClusterStatus, presentChannel, toInstant, toSeconds } from '@tideline/api';
import { isChannelOfTeam } from '@tideline/core';
import type { ClusterState, LeaseState } from '@tideline/store';
import type { Context } from '../context';
import { awaitedClusters } from '../reads/clusters';
import { countByStatus } from '../reads/counts';
import { clusterHealth } from '../reads/freshness';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

async function clusterStatus(
  context: Context,
  state: ClusterState,
  leases: LeaseState[],
): Promise<ApiClusterStatus> {
  const statuses = await countByStatus(context, [state], { retired: false });
  return {
    ...clusterHealth(state, context.now),
    clusterId: state.clusterId,
    lastSuccessAt: toInstant(state.lastSuccessAt),
    agent: leases.find((lease) => lease.cluster === state.cluster && !lease.expired)?.holder ?? null,
    brokers: state.brokers.map(({ id, host, port, error }) => ({ id, host, port, error })),
    topics: state.counts.topics,
    partitions: state.counts.partitions,
    subscriptions: state.counts.subscriptions,
    unknownSubscriptions: statuses.unknown,
    segmentSources: { disk: 0, wire: 0, jmx: 0, estimate: 0, ...state.segmentSources },
  };
}

export async function getStatus(call: CallOf<'getStatus'>): Answer<'getStatus'> {
  const { store, config, now } = call;
  const [states, leases, size, channels] = await Promise.all([
    store.current.clusters(),
    store.leases.list(),
    store.size(),
    store.alerts.channels(),
  ]);
  const team = chosenTeam(call);
  return {
    now: toInstant(now),
    clusters: await Promise.all(states.map((state) => clusterStatus(call, state, leases))),
    awaitedClusters: awaitedClusters(call, states),
    database: { kind: size.dialect, sizeBytes: size.bytes, maxBytes: config.history.maxBytes },
    channels: channels.filter(({ name }) => isChannelOfTeam(team, name)).map(presentChannel),
  };
}

export async function listPolls({ store, query }: CallOf<'listPolls'>): Answer<'listPolls'> {
  const { items, nextCursor } = await store.history.polls(query);
  const polls = items.map(({ cluster, sampledAt, durationMs, error }) => ({
    cluster,
    at: toInstant(sampledAt),
    pollSeconds: toSeconds(durationMs),
    error,
  }));
  return { polls, nextCursor };
}
