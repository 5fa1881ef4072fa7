import { type ApiSubscriptionRow, presentSubscription } from '@tideline/api';
import {
  type Alert,
  compareAlerts,
  KINDS,
  matches,
  type Silence,
  silenceState,
  type Team,
} from '@tideline/core';
import {
  allPages,
  type ClusterState,
  isStale,
  type SubscriptionList,
  type SubscriptionQuery,
  type SubscriptionRow,
} from '@tideline/store';
import { clustersNamed } from '../reads/clusters';
import { countByStatus } from '../reads/counts';
import { asOf } from '../reads/freshness';
import { ALL, offsetOf, pageEnd, pageOf } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

type Call = CallOf<'listSubscriptions'>;

const MOST_GROUPS_IN_FILTER = 200;
const LARGEST_FIRST = new Set<Call['query']['sort']>(['lag', 'lagAge', 'retentionUsed']);

function filterOf(call: Call): Omit<SubscriptionQuery, 'limit'> {
  const { query } = call;
  const { cluster, group, topic, match, dormant, retired, internal, sort, dir } = query;
  const descending = dir ? dir === 'desc' : LARGEST_FIRST.has(sort);
  const { q: search, activity: activities, noDeadline } = query;
  return {
    team: chosenTeam(call),
    cluster,
    group,
    topic,
    match,
    dormant,
    retired,
    internal,
    noDeadline,
    search,
    activities,
    sort,
    descending,
  };
}

/** The stored status no longer holds for a stale cluster, so the database cannot filter by it. */
async function readWithStale(call: Call, clusters: ClusterState[]): Promise<SubscriptionList> {
  const { store, query, now } = call;
  const filter = filterOf(call);
  const slice = query.status ? { limit: ALL } : { limit: query.limit, offset: offsetOf(query) };
  const stored = await store.current.subscriptions({ ...filter, ...slice });
  const items = stored.items.map((row) => {
    const cluster = clusters.find((state) => state.cluster === row.cluster);
    return cluster ? asOf(row, cluster, now) : row;
  });
  const counts = await countByStatus(call, clusters, filter);
  if (!query.status) return { items, total: stored.total, counts };
  const matching = items.filter((row) => query.status?.includes(row.status));
  return { items: pageOf(matching, query), total: matching.length, counts };
}

async function readRows(call: Call): Promise<SubscriptionList> {
  const { store, query, now } = call;
  const clusters = await clustersNamed(call, query.cluster);
  if (clusters.some((cluster) => isStale(cluster, now))) return readWithStale(call, clusters);
  const slice = { limit: query.limit, offset: offsetOf(query) };
  return store.current.subscriptions({ ...filterOf(call), statuses: query.status, ...slice });
}

function keyOf({ cluster, group, topic }: Pick<Alert, 'cluster' | 'group' | 'topic'>): string {
  return JSON.stringify([cluster, group, topic]);
}

function presentRow(
  row: SubscriptionRow,
  alert: Alert | undefined,
  silences: Silence[],
  teams: readonly Team[],
): ApiSubscriptionRow {
  const wouldMute = ({ match, kind }: Silence): boolean =>
    matches(match, row) && (kind === null || KINDS[kind].about !== 'cluster');
  // A spread would triple the memory of each row of an export.
  return Object.assign(presentSubscription(row.cluster, row, teams), {
    sparkline: row.sparkline.values,
    alertId: alert?.id ?? null,
    acknowledged: Boolean(alert?.acknowledgement),
    silenced: alert?.state === 'firing' ? alert.silenceId !== null : silences.some(wouldMute),
  });
}

/** Only a page's own alerts are read, as a mass outage opens thousands. */
async function openAlertsOf({ store, query }: Call, rows: SubscriptionRow[]): Promise<Alert[]> {
  const { cluster, topic } = query;
  const names = [...new Set(rows.map(({ group }) => group))];
  const groups = names.length <= MOST_GROUPS_IN_FILTER ? names : undefined;
  return allPages((page) => store.alerts.list({ cluster, topic, groups, state: 'open', ...page }));
}

export async function listSubscriptions(call: Call): Answer<'listSubscriptions'> {
  const { store, query, now } = call;
  const { items, total, counts } = await readRows(call);
  const alerts = await openAlertsOf(call, items);
  const silences = await allPages((page) => store.alerts.silences({ ended: false, now, ...page }));
  const mildestFirst = alerts.sort((a, b) => compareAlerts(b, a));
  const worstAlerts = new Map(mildestFirst.map((alert) => [keyOf(alert), alert]));
  const active = silences.filter((silence) => silenceState(silence, now) === 'active');
  return {
    subscriptions: items.map((row) =>
      presentRow(row, worstAlerts.get(keyOf(row)), active, call.config.teams),
    ),
    counts,
    ...pageEnd(query, total),
  };
}
