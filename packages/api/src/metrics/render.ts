import {
  type AlertKind,
  type GroupAssessment,
  NO_TEAMS,
  ownerOf,
  type Severity,
  type SubscriptionAssessment,
  type Team,
  type TopicAssessment,
} from '@tideline/core';
import type { PolledCluster } from '../present/report';
import { type Labels, renderGauges } from './exposition';
import {
  CAUSE_GAUGES,
  CLUSTER_GAUGES,
  COMMIT_GAUGES,
  EXPOSURE_GAUGES,
  GROUP_GAUGES,
  LOG_GAUGES,
  LOG_OFFSET_GAUGES,
  SUBSCRIPTION_GAUGES,
  TOPIC_GAUGES,
  VOLUME_GAUGES,
} from './gauges';

/** What only the database knows. */
interface StoredHealth {
  databaseBytes: number | null;
  firingAlerts: { cluster: string; kind: AlertKind; severity: Severity; team: string | null }[];
  channels: { name: string; pending: number; error: string | null }[];
}

type Labelled<Subject> = [Labels, Subject];

function partitionsOf<Partition extends { partition: number }>(
  parents: Labelled<{ partitions: Partition[] }>[],
): Labelled<Partition>[] {
  return parents.flatMap(([labels, { partitions }]) =>
    partitions.map((one): Labelled<Partition> => [{ ...labels, partition: one.partition }, one]),
  );
}

type Assessments = readonly PolledCluster['assessment'][];

function withTeam(teams: readonly Team[], names: Labels & { cluster: string }): Labels {
  const team = ownerOf(teams, names);
  return team === null ? names : { ...names, team };
}

function topicsOf(assessments: Assessments, teams: readonly Team[]): Labelled<TopicAssessment>[] {
  return assessments.flatMap(({ cluster, topics }) =>
    topics.map((one): Labelled<typeof one> => [withTeam(teams, { cluster, topic: one.topic }), one]),
  );
}

/** Retired subscriptions are left out, so that they fire no rule. */
function subscriptionsOf(
  assessments: Assessments,
  teams: readonly Team[],
): Labelled<SubscriptionAssessment>[] {
  return assessments.flatMap(({ cluster, subscriptions }) =>
    subscriptions
      .filter((one) => !one.retired)
      .map(
        (one): Labelled<typeof one> => [
          withTeam(teams, { cluster, group: one.group, topic: one.topic }),
          one,
        ],
      ),
  );
}

/** Likewise without the groups whose every subscription is retired. */
function groupsOf(assessments: Assessments, teams: readonly Team[]): Labelled<GroupAssessment>[] {
  return assessments.flatMap(({ cluster, groups, subscriptions }) => {
    const leftOut = new Set(subscriptions.filter(({ retired }) => retired).map(({ group }) => group));
    for (const { group, retired } of subscriptions) if (!retired) leftOut.delete(group);
    return groups
      .filter(({ group }) => !leftOut.has(group))
      .map((one): Labelled<typeof one> => [withTeam(teams, { cluster, group: one.group }), one]);
  });
}

export function* renderMetrics(
  clusters: readonly PolledCluster[],
  { teams = NO_TEAMS, ...options }: { partitions: boolean; teams?: readonly Team[] },
): Generator<string> {
  const assessments = clusters.map(({ assessment }) => assessment);
  // An old poll's members and causes would pass for today's, and its offsets for a rate of zero.
  const up = assessments.filter(({ error }) => error === null);
  const topics = topicsOf(assessments, teams);
  const subscriptions = subscriptionsOf(assessments, teams);
  const volumes = assessments.flatMap(({ cluster, volumes }) =>
    volumes.map((one): Labelled<typeof one> => [{ cluster, broker: one.broker, path: one.path }, one]),
  );
  const polls = clusters.map((one): Labelled<PolledCluster> => [{ cluster: one.assessment.cluster }, one]);
  yield* renderGauges('cluster', CLUSTER_GAUGES, polls);
  yield* renderGauges('subscription', SUBSCRIPTION_GAUGES, subscriptions);
  yield* renderGauges('subscription', CAUSE_GAUGES, subscriptionsOf(up, teams));
  yield* renderGauges('group', GROUP_GAUGES, groupsOf(up, teams));
  yield* renderGauges('topic', TOPIC_GAUGES, topics);
  yield* renderGauges('volume', VOLUME_GAUGES, volumes);
  if (!options.partitions) return;
  yield* renderGauges('subscription_partition', EXPOSURE_GAUGES, partitionsOf(subscriptions));
  yield* renderGauges('subscription_partition', COMMIT_GAUGES, partitionsOf(subscriptionsOf(up, teams)));
  yield* renderGauges('topic_partition', LOG_GAUGES, partitionsOf(topics));
  yield* renderGauges('topic_partition', LOG_OFFSET_GAUGES, partitionsOf(topicsOf(up, teams)));
}

function countByLabels(alerts: StoredHealth['firingAlerts']): Labelled<number>[] {
  const sums = new Map<string, Labelled<number>>();
  for (const { cluster, kind, severity, team } of alerts) {
    const key = `${kind} ${severity} ${cluster} ${team ?? ''}`;
    sums.set(key, [
      { cluster, kind, severity, ...(team !== null && { team }) },
      1 + (sums.get(key)?.[1] ?? 0),
    ]);
  }
  return [...sums.values()];
}

export function* renderStoredHealth({
  databaseBytes,
  firingAlerts,
  channels,
}: StoredHealth): Generator<string> {
  yield* renderGauges(
    'database',
    [{ name: 'size_bytes', help: "The size of Tideline's database.", read: (bytes) => bytes }],
    [[{}, databaseBytes]],
  );
  yield* renderGauges(
    'alerts',
    [{ name: 'firing', help: "Tideline's own alerts that are firing.", read: (count) => count }],
    countByLabels(firingAlerts),
  );
  yield* renderGauges(
    'channel',
    [
      { name: 'up', help: '0 while deliveries fail.', read: (channel) => channel.error === null },
      {
        name: 'pending_messages',
        help: 'Messages that wait to be sent.',
        read: (channel) => channel.pending,
      },
    ],
    channels.map((channel) => [{ channel: channel.name }, channel] as const),
  );
}
