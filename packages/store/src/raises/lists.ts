import { type Hold, isRaiseOfTeam, keptSummary, type Raise, type TeamChoice } from '@tideline/core';
import { pageOfThose } from '../all-pages';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { readClusters } from '../read/current-state';
import { newestFirst, toPage } from '../read/page-token';
import { isStale, staleMessage } from '../read/staleness';
import type { Page, PageRequest } from '../types/common';
import type { ClusterState } from '../types/current';
import { toHold, toRaise } from './rows';

export interface RaiseQuery extends PageRequest {
  team?: TeamChoice | undefined;
  cluster?: string | undefined;
  topic?: string | undefined;
  /** Left out, it takes both kinds. */
  ended?: boolean | undefined;
}

function queryOf(
  query: RaiseQuery,
  isOpen: object,
): { where: object; orderBy: { openedAt?: 'desc'; id?: 'desc' }[]; take: number } {
  const { after, orderBy, take } = newestFirst('openedAt', query);
  const [cluster, topic] = [query.cluster, query.topic].map((name) => name && toStoredText(name));
  const state = query.ended ? { NOT: isOpen } : isOpen;
  return { where: { cluster, topic, OR: after, ...(query.ended !== undefined && state) }, orderBy, take };
}

function ofTeam<Item extends Raise | Hold>(
  { team, ...query }: RaiseQuery,
  list: (query: RaiseQuery) => Promise<Page<Item>>,
): Promise<Page<Item>> {
  return pageOfThose(
    (item) => isRaiseOfTeam(team, item),
    query,
    (page) => list({ ...query, ...page }),
  );
}

/** What can still be said of a raise. A reader that nobody has looked at lately is not safe. */
function asOf(raise: Raise, clusters: readonly ClusterState[], now: number): Raise {
  if (raise.state === 'ended') return raise;
  if (raise.permanentBy !== null)
    return { ...raise, state: 'ended', summary: keptSummary(raise.permanentBy) };
  const cluster = clusters.find((state) => state.cluster === raise.cluster);
  if (cluster && !isStale(cluster, now)) return raise;
  return {
    ...raise,
    state: 'needed',
    summary: cluster ? staleMessage(cluster) : 'The cluster is no longer watched.',
  };
}

/** Newest first. */
export async function listRaises(sql: Sql, query: RaiseQuery, now: number): Promise<Page<Raise>> {
  if (query.team) return ofTeam(query, (whole) => listRaises(sql, whole, now));
  const rows = await sql.prisma.raise.findMany(queryOf(query, { endedAt: null, permanentBy: null }));
  const clusters = rows.length > 0 ? await readClusters(sql) : [];
  return toPage(rows, query.limit, 'openedAt', (row) => asOf(toRaise(row), clusters, now));
}

export async function readRaise(sql: Sql, id: string, now: number): Promise<Raise | null> {
  const row = await sql.prisma.raise.findUnique({ where: { id: toStoredText(id) } });
  return row && asOf(toRaise(row), await readClusters(sql), now);
}

/** Newest first. */
export async function listHolds(sql: Sql, query: RaiseQuery): Promise<Page<Hold>> {
  if (query.team) return ofTeam(query, (whole) => listHolds(sql, whole));
  return toPage(
    await sql.prisma.hold.findMany(queryOf(query, { endedAt: null })),
    query.limit,
    'openedAt',
    toHold,
  );
}

export async function readHold(sql: Sql, id: string): Promise<Hold | null> {
  const row = await sql.prisma.hold.findUnique({ where: { id: toStoredText(id) } });
  return row && toHold(row);
}
