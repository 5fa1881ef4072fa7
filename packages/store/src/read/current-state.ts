import {
  type GroupAssessment,
  narrowToTeam,
  type SubscriptionAssessment,
  type TeamChoice,
  type TopicAssessment,
} from '@tideline/core';
import type { DamagedDataError } from '../codec/bytes';
import type { Sql } from '../database/database';
import {
  CLUSTER,
  GROUP,
  SUBSCRIPTION,
  SUBSCRIPTION_PARTITIONS,
  TOPIC,
  TOPIC_PARTITIONS,
} from '../records/current';
import { readEach, type StoredRecord } from '../records/record';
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
import { whereTeam } from './owned';

/** Conditions on `Series s` for the first two, and on `CurrentGroup g`. */
interface Selection {
  topics: Filter;
  subscriptions: Filter;
  groups: Filter;
}

interface PartRow {
  part: 'cluster' | keyof Selection;
  id: string;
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

function withPartitions<Summary, Partition>(
  whole: StoredRecord<Summary, Uint8Array>,
  parts: StoredRecord<Partition[], Uint8Array>,
): (row: PartRow) => Summary & { partitions: Partition[] } {
  return ({ id, summary, partitions }) => ({
    ...whole.read(summary, id),
    partitions: partitions ? parts.read(partitions, id) : [],
  });
}

/** One statement, so that all parts come from the same poll. */
async function readParts(
  sql: Sql,
  cluster: string | undefined,
  selection: Selection,
  partitions = true,
): Promise<{ all: Parts[]; damage: DamagedDataError[] }> {
  const { topics, subscriptions, groups } = selection;
  const clusters = new Filter().add('"state" IS NOT NULL').cluster('"id"', cluster);
  const packed = partitions ? 'c."partitions"' : 'NULL';
  const rows = await sql.query<PartRow>(
    `SELECT 'topics' AS "part", CAST(s."id" AS TEXT) AS "id", s."clusterId", c."summary", ${packed} AS "partitions"
       FROM "Series" s JOIN "CurrentTopic" c ON c."seriesId" = s."id" WHERE ${topics.sql}
     UNION ALL SELECT 'subscriptions', CAST(s."id" AS TEXT), s."clusterId", c."summary", ${packed}
       FROM "Series" s JOIN "CurrentSubscription" c ON c."seriesId" = s."id" WHERE ${subscriptions.sql}
     UNION ALL SELECT 'groups', g."key", g."clusterId", g."data", NULL FROM "CurrentGroup" g WHERE ${groups.sql}
     UNION ALL SELECT 'cluster', CAST("id" AS TEXT), "id", "state", NULL FROM "Cluster" WHERE ${clusters.sql}`,
    [...topics.values, ...subscriptions.values, ...groups.values, ...clusters.values],
  );
  const damage: DamagedDataError[] = [];
  function partsOf({ id, clusterId, summary }: PartRow): Parts {
    const state = CLUSTER.read(summary, id);
    function each<Value>(part: keyof Selection, read: (row: PartRow) => Value): Value[] {
      const own = rows.filter((row) => row.part === part && row.clusterId === clusterId);
      return readEach(own, read, (error) => {
        damage.push(error);
        // What is left may all be well, which is then no all-clear.
        state.problems.push({
          kind: 'unreachable',
          input: part === 'topics' ? part : 'groups',
          message: error.message,
        });
      });
    }
    return {
      cluster: state,
      topics: each('topics', withPartitions(TOPIC, TOPIC_PARTITIONS)).sort((a, b) =>
        compareNames(a.topic, b.topic),
      ),
      subscriptions: each('subscriptions', withPartitions(SUBSCRIPTION, SUBSCRIPTION_PARTITIONS)).sort(
        (a, b) => compareNames(a.group, b.group) || compareNames(a.topic, b.topic),
      ),
      groups: each('groups', (row) => GROUP.read(row.summary, row.id)).sort((a, b) =>
        compareNames(a.group, b.group),
      ),
    };
  }
  const states = rows.filter(({ part }) => part === 'cluster');
  const all = readEach(states, partsOf, (error) => damage.push(error));
  return { all: all.sort((a, b) => compareNames(a.cluster.cluster, b.cluster.cluster)), damage };
}

/** What was asked for may be among the damaged rows, and must then not pass for absent. */
function notFound([error]: readonly DamagedDataError[]): null {
  if (error) throw error;
  return null;
}

function where(condition: string, ...values: string[]): Filter {
  return new Filter().add(condition, ...values);
}

/** By name; only those that have been polled. */
export async function readClusters(sql: Sql): Promise<ClusterState[]> {
  const rows = await sql.prisma.cluster.findMany({ select: { id: true, state: true } });
  return readEach(rows, ({ id, state }) => (state ? CLUSTER.read(state, id) : []))
    .flat()
    .sort((a, b) => compareNames(a.cluster, b.cluster));
}

/** Everything, from one consistent read. Without `partitions` it is far quicker, and their lists are empty. */
export async function readReport(
  sql: Sql,
  cluster?: string,
  { partitions, team }: { partitions: boolean; team?: TeamChoice | undefined } = { partitions: true },
): Promise<ClusterReport[]> {
  const series = async (kind: 'topic' | 'subscription'): Promise<Filter> =>
    new Filter().cluster('s."clusterId"', cluster).add(await whereTeam(sql, kind, 's."id"', team));
  const groups = new Filter().cluster('g."clusterId"', cluster);
  const { all, damage } = await readParts(
    sql,
    cluster,
    { topics: await series('topic'), subscriptions: await series('subscription'), groups },
    partitions,
  );
  if (all.length === 0) notFound(damage);
  return all.map(({ cluster: state, ...lists }) => narrowToTeam(team, { ...state, ...lists }));
}

export async function readSubscription(sql: Sql, key: SubscriptionKey): Promise<SubscriptionDetail | null> {
  const { all, damage } = await readParts(sql, key.cluster, {
    topics: where('s."key" = ?', keyOf.topic(key)),
    subscriptions: where('s."key" = ?', keyOf.subscription(key)),
    groups: where('g."key" = ?', keyOf.group(key)),
  });
  const [parts] = all;
  const [topic, subscription] = [parts?.topics[0], parts?.subscriptions[0]];
  if (!parts || !topic || !subscription) return notFound(damage);
  return { cluster: parts.cluster, topic, subscription, group: parts.groups[0] ?? null };
}

export async function readGroup(sql: Sql, key: GroupKey): Promise<GroupDetail | null> {
  const groupKey = keyOf.group(key);
  const { all, damage } = await readParts(sql, key.cluster, {
    topics: where(
      's."key" IN (SELECT "topicKey" FROM "Series" WHERE "groupKey" = ? AND "goneAt" IS NULL)',
      groupKey,
    ),
    subscriptions: where('s."groupKey" = ?', groupKey),
    groups: where('g."key" = ?', groupKey),
  });
  const [parts] = all;
  if (!parts?.groups[0]) return notFound(damage);
  const topics = new Map(parts.topics.map((topic) => [topic.topic, topic]));
  const subscriptions = parts.subscriptions.flatMap((subscription) => {
    const topic = topics.get(subscription.topic);
    return topic ? [{ topic, subscription }] : [];
  });
  return { cluster: parts.cluster, group: parts.groups[0], subscriptions };
}

export async function readTopic(sql: Sql, key: TopicKey): Promise<TopicDetail | null> {
  const ofTopic = where('s."topicKey" = ?', keyOf.topic(key));
  const { all, damage } = await readParts(sql, key.cluster, {
    topics: ofTopic,
    subscriptions: ofTopic,
    groups: where('1 = 0'),
  });
  const [parts] = all;
  if (!parts?.topics[0]) return notFound(damage);
  return { cluster: parts.cluster, topic: parts.topics[0], subscriptions: parts.subscriptions };
}
