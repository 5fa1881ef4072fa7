import type { GroupAssessment, SubscriptionAssessment, TopicAssessment } from '@tideline/core';
import { unpack } from '../codec/unpack';
import type { Sql } from '../database/database';
import { keyOf } from '../series/keys';
import type { GroupKey, SubscriptionKey, TopicKey } from '../types/common';
import type {
  ClusterReport,
  ClusterState,
  GroupDetail,
  SubscriptionDetail,
  TopicDetail,
} from '../types/current';
import { compareNames } from './cluster-names';
import { Filter } from './filter';
import { upgradeWithPartitions } from './subscription-format-1';

/** Conditions on `Series s` for the first two, and on `CurrentGroup g`. */
interface Selection {
  topics: Filter;
  subscriptions: Filter;
  groups: Filter;
}

interface PartRow {
  part: 'cluster' | keyof Selection;
  clusterId: number;
  summary: Uint8Array;
  partitions: Uint8Array | null;
}

interface Parts {
  cluster: ClusterState;
  topics: TopicAssessment[];
  subscriptions: SubscriptionAssessment[];
  groups: GroupAssessment[];
}

function withPartitions<Whole>({ summary, partitions }: PartRow): Whole {
  return { ...unpack<Whole>(summary), partitions: partitions ? unpack(partitions) : [] };
}

/** One statement, so that all parts come from the same poll. */
async function readParts(
  sql: Sql,
  cluster: string | undefined,
  selection: Selection,
  partitions = true,
): Promise<Parts[]> {
  const { topics, subscriptions, groups } = selection;
  const clusters = new Filter().add('"state" IS NOT NULL').cluster('"id"', cluster);
  const packed = partitions ? 'c."partitions"' : 'NULL';
  const rows = await sql.query<PartRow>(
    `SELECT 'topics' AS "part", s."clusterId", c."summary", ${packed} AS "partitions"
       FROM "Series" s JOIN "CurrentTopic" c ON c."seriesId" = s."id" WHERE ${topics.sql}
     UNION ALL SELECT 'subscriptions', s."clusterId", c."summary", ${packed}
       FROM "Series" s JOIN "CurrentSubscription" c ON c."seriesId" = s."id" WHERE ${subscriptions.sql}
     UNION ALL SELECT 'groups', g."clusterId", g."data", NULL FROM "CurrentGroup" g WHERE ${groups.sql}
     UNION ALL SELECT 'cluster', "id", "state", NULL FROM "Cluster" WHERE ${clusters.sql}`,
    [...topics.values, ...subscriptions.values, ...groups.values, ...clusters.values],
  );
  const parts = rows
    .filter((row) => row.part === 'cluster')
    .map(({ clusterId, summary }): Parts => {
      const of = (part: keyof Selection): PartRow[] =>
        rows.filter((row) => row.part === part && row.clusterId === clusterId);
      return {
        cluster: unpack(summary),
        topics: of('topics')
          .map(withPartitions<TopicAssessment>)
          .sort((a, b) => compareNames(a.topic, b.topic)),
        subscriptions: of('subscriptions')
          .map(withPartitions<SubscriptionAssessment>)
          .map(upgradeWithPartitions)
          .sort((a, b) => compareNames(a.group, b.group) || compareNames(a.topic, b.topic)),
        groups: of('groups')
          .map((row) => unpack<GroupAssessment>(row.summary))
          .sort((a, b) => compareNames(a.group, b.group)),
      };
    });
  return parts.sort((a, b) => compareNames(a.cluster.cluster, b.cluster.cluster));
}

function where(condition: string, ...values: string[]): Filter {
  return new Filter().add(condition, ...values);
}

export async function readClusters(sql: Sql): Promise<ClusterState[]> {
  const rows = await sql.query<{ state: Uint8Array }>(
    'SELECT "state" FROM "Cluster" WHERE "state" IS NOT NULL',
  );
  return rows
    .map(({ state }) => unpack<ClusterState>(state))
    .sort((a, b) => compareNames(a.cluster, b.cluster));
}

export async function readReport(
  sql: Sql,
  cluster: string | undefined,
  partitions: boolean,
): Promise<ClusterReport[]> {
  const series = new Filter().cluster('s."clusterId"', cluster);
  const groups = new Filter().cluster('g."clusterId"', cluster);
  const all = await readParts(sql, cluster, { topics: series, subscriptions: series, groups }, partitions);
  return all.map(({ cluster: state, ...lists }) => ({ ...state, ...lists }));
}

export async function readSubscription(sql: Sql, key: SubscriptionKey): Promise<SubscriptionDetail | null> {
  const [parts] = await readParts(sql, key.cluster, {
    topics: where('s."key" = ?', keyOf.topic(key)),
    subscriptions: where('s."key" = ?', keyOf.subscription(key)),
    groups: where('g."key" = ?', keyOf.group(key)),
  });
  const [topic, subscription] = [parts?.topics[0], parts?.subscriptions[0]];
  if (!parts || !topic || !subscription) return null;
  return { cluster: parts.cluster, topic, subscription, group: parts.groups[0] ?? null };
}

export async function readGroup(sql: Sql, key: GroupKey): Promise<GroupDetail | null> {
  const groupKey = keyOf.group(key);
  const [parts] = await readParts(sql, key.cluster, {
    topics: where(
      's."key" IN (SELECT "topicKey" FROM "Series" WHERE "groupKey" = ? AND "goneAt" IS NULL)',
      groupKey,
    ),
    subscriptions: where('s."groupKey" = ?', groupKey),
    groups: where('g."key" = ?', groupKey),
  });
  if (!parts?.groups[0]) return null;
  const topics = new Map(parts.topics.map((topic) => [topic.topic, topic]));
  const subscriptions = parts.subscriptions.flatMap((subscription) => {
    const topic = topics.get(subscription.topic);
    return topic ? [{ topic, subscription }] : [];
  });
  return { cluster: parts.cluster, group: parts.groups[0], subscriptions };
}

export async function readTopic(sql: Sql, key: TopicKey): Promise<TopicDetail | null> {
  const ofTopic = where('s."topicKey" = ?', keyOf.topic(key));
  const [parts] = await readParts(sql, key.cluster, {
    topics: ofTopic,
    subscriptions: ofTopic,
    groups: where('1 = 0'),
  });
  if (!parts?.topics[0]) return null;
  return { cluster: parts.cluster, topic: parts.topics[0], subscriptions: parts.subscriptions };
}
