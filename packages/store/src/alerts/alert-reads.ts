import {
  type Alert,
  type AlertKind,
  type AlertState,
  coversKind,
  type Delivery,
  isOfTeam,
  type Labelled,
  type Matcher,
  matches,
  mutingSilence,
  type Notice,
  quietByDecision,
  type Severity,
  type Silence,
  type TeamChoice,
  type TimelineEntry,
  type TimelineEntryType,
  type TrackedAlert,
  withoutTracking,
} from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import type { Prisma } from '../generated/sqlite/client';
import { newestFirst, olderThan, toPage } from '../read/page-token';
import { namesHold, scanRows, searchWords } from '../read/search';
import { ALERT, TIMELINE_COMMITS } from '../records/alerts';
import { readEach } from '../records/record';
import type { Page, PageRequest, TimeRange } from '../types/common';
import { findAlert, loadDecisions, OPEN_STATES } from './alert-state';
import { deliveriesOfAlert } from './delivery-log';
import { storedTime } from './rows';
import { silencesDuring } from './silences';

/** `from` and `to` take the alerts that were open at some time between them. */
export interface AlertFilter extends Partial<TimeRange> {
  team?: TeamChoice | undefined;
  cluster?: string | undefined;
  group?: string | undefined;
  /** Any of these; a few hundred at most. */
  groups?: readonly string[] | undefined;
  topic?: string | undefined;
  kind?: AlertKind | undefined;
  /** An open alert is as bad as it is now; a past one, as it ever got. */
  severity?: Severity | undefined;
  state?: AlertState | 'open' | undefined;
  lossId?: string | undefined;
}

export interface AlertQuery extends AlertFilter, PageRequest {
  match?: Matcher | undefined;
  /** Each word must occur in the name of the cluster, group, topic or volume, in any letter case. */
  search?: string | undefined;
}

interface AlertRow {
  id: string;
  activeAt: bigint;
  data: string;
}

export interface AlertCount extends Pick<Alert, 'cluster' | 'kind' | 'severity' | 'peakSeverity' | 'state'> {
  count: number;
}

export interface AlertRecord {
  alert: Alert;
  /** Oldest first, like the lists below. */
  timeline: TimelineEntry[];
  /** Without reminders, which would drown a timeline. */
  deliveries: Delivery[];
  /** The latest to each channel. */
  reminders: Delivery[];
  /** What each channel was last told. */
  notices: Notice[];
  /** Those that matched while it was open. */
  silences: Silence[];
}

function whereOf(filter: AlertFilter): Prisma.AlertWhereInput {
  const { kind, severity, state, lossId, from, to } = filter;
  const [cluster, group, topic] = [filter.cluster, filter.group, filter.topic].map(
    (name) => name && toStoredText(name),
  );
  return {
    cluster,
    group: { equals: group, in: filter.groups?.map(toStoredText) },
    topic,
    kind,
    ...(severity && {
      AND: {
        OR: [
          { state: { in: OPEN_STATES }, severity },
          { state: 'resolved', peakSeverity: severity },
        ],
      },
    }),
    state: state === 'open' ? { in: OPEN_STATES } : state,
    ...(lossId !== undefined && { lossIds: { contains: ` ${toStoredText(lossId)} ` } }),
    ...(to !== undefined && { activeAt: { lte: storedTime(to) } }),
    ...(from !== undefined && { OR: [{ resolvedAt: null }, { resolvedAt: { gte: storedTime(from) } }] }),
  };
}

/** What a person has just decided shows at once, though the agent acts on it only at its next poll. */
async function withDecisions(sql: Sql, saved: TrackedAlert[]): Promise<Alert[]> {
  const alerts = saved.map(withoutTracking);
  const firing = alerts.filter(({ state }) => state === 'firing');
  if (firing.length === 0) return alerts;
  const now = Date.now();
  const { silences, acknowledgements } = await loadDecisions(sql, now);
  const byRevision = new Map(
    acknowledgements.toReversed().map((given) => [`${given.alertId} ${given.revision}`, given]),
  );
  for (const alert of firing) {
    alert.acknowledgement ??= byRevision.get(`${alert.id} ${alert.revision}`) ?? null;
    alert.silenceId = mutingSilence(alert, silences, now)?.id ?? null;
    alert.quietReason =
      quietByDecision(alert) ?? (alert.quietReason === 'silenced' ? null : alert.quietReason);
  }
  return alerts;
}

const NAMES = { cluster: true, group: true, topic: true } as const;

function namesOf({ cluster, group, topic }: Pick<Alert, keyof typeof NAMES>): Labelled {
  return {
    cluster: fromStoredText(cluster),
    group: group && fromStoredText(group),
    topic: topic && fromStoredText(topic),
  };
}

/** Newest first. */
export async function listAlerts(sql: Sql, query: AlertQuery): Promise<Page<Alert>> {
  const { after, orderBy, take } = newestFirst('activeAt', query);
  const whereAfter = (last: Omit<AlertRow, 'data'> | undefined): Prisma.AlertWhereInput => ({
    AND: whereOf(query),
    OR: last ? olderThan('activeAt', last.activeAt, last.id) : after,
  });
  const select = { id: true, activeAt: true, data: true } as const;
  async function read(count: number, last?: AlertRow): Promise<AlertRow[]> {
    if (!query.team)
      return sql.prisma.alert.findMany({ where: whereAfter(last), select, orderBy, take: count });
    // A team may have few among very many, so only the names of the others are read.
    const owned = await scanRows<Omit<AlertRow, 'data'> & Pick<Alert, keyof typeof NAMES>>(
      (take, scanned) =>
        sql.prisma.alert.findMany({
          where: whereAfter(scanned ?? last),
          select: { ...NAMES, id: true, activeAt: true },
          orderBy,
          take,
        }),
      (row) => isOfTeam(query.team, namesOf(row)),
      count,
    );
    const ids = owned.slice(0, count).map(({ id }) => id);
    const rows = await sql.prisma.alert.findMany({ where: { id: { in: ids } }, select });
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.flatMap((id) => byId.get(id) ?? []);
  }
  const { match } = query;
  const words = searchWords(query.search);
  const passes = ({ id, data }: AlertRow): boolean => {
    const alert = ALERT.read(data, id);
    const { cluster, group, topic, volume } = alert;
    const names = [cluster, group, topic, volume && `broker ${volume.broker} ${volume.path}`];
    return matches(match ?? {}, alert) && namesHold(words, names);
  };
  const rows = match || words.length > 0 ? await scanRows(read, passes, take) : await read(take);
  const { items, nextCursor } = toPage(rows, query.limit, 'activeAt', ({ id, data }) => ALERT.read(data, id));
  return { items: await withDecisions(sql, items), nextCursor };
}

/** Of those that exist. */
export async function readAlertNames(sql: Sql, ids: readonly string[]): Promise<Labelled[]> {
  const rows = await sql.prisma.alert.findMany({
    where: { id: { in: ids.map(toStoredText) } },
    select: NAMES,
  });
  return rows.map(namesOf);
}

/** Of each firing alert, what tells its owner and its rank. */
export async function listFiringNames(sql: Sql): Promise<(Labelled & Pick<Alert, 'kind' | 'severity'>)[]> {
  const rows = await sql.prisma.alert.findMany({
    where: { state: 'firing' },
    select: { ...NAMES, kind: true, severity: true },
  });
  return rows.map((row) => ({
    ...namesOf(row),
    kind: row.kind as AlertKind,
    severity: row.severity as Severity,
  }));
}

export async function countAlerts(sql: Sql, filter: AlertFilter): Promise<AlertCount[]> {
  const rows = await sql.prisma.alert.groupBy({
    by: [
      'cluster',
      'kind',
      'severity',
      'peakSeverity',
      'state',
      ...(filter.team ? (['group', 'topic'] as const) : []),
    ],
    where: whereOf(filter),
    _count: true,
  });
  const counts = new Map<string, AlertCount>();
  for (const row of rows.filter((one) => isOfTeam(filter.team, namesOf(one)))) {
    const { _count, group, topic, ...sort } = row;
    const key = Object.values(sort).join(' ');
    const count = _count + (counts.get(key)?.count ?? 0);
    counts.set(key, { ...sort, cluster: fromStoredText(sort.cluster), count } as AlertCount);
  }
  return [...counts.values()];
}

export async function readAlert(sql: Sql, id: string): Promise<Alert | null> {
  const saved = await findAlert(sql, id);
  return saved && ((await withDecisions(sql, [saved]))[0] ?? null);
}

export async function readAlertRecord(sql: Sql, id: string): Promise<AlertRecord | null> {
  const saved = await findAlert(sql, id);
  const [alert] = saved ? await withDecisions(sql, [saved]) : [];
  if (!saved || !alert) return null;
  const messages = await deliveriesOfAlert(sql, alert.id);
  const silences = await silencesDuring(sql, { from: alert.activeAt, to: alert.resolvedAt ?? Date.now() });
  return {
    alert,
    timeline: await readTimeline(sql, alert.id),
    deliveries: messages.filter(({ reason }) => reason !== 'reminder'),
    reminders: messages.filter(({ reason }) => reason === 'reminder'),
    notices: saved.notices,
    silences: silences.filter(
      (silence) =>
        matches(silence.match, alert) && (silence.kind === null || coversKind(silence, alert.kind)),
    ),
  };
}

async function readTimeline(sql: Sql, alertId: string): Promise<TimelineEntry[]> {
  const rows = await sql.prisma.alertTimelineEntry.findMany({
    where: { alertId },
    orderBy: { number: 'asc' },
  });
  return readEach(rows, (row) => ({
    id: row.id,
    alertId,
    at: Number(row.at),
    type: row.type as TimelineEntryType,
    severity: row.severity as Severity,
    message: fromStoredText(row.message),
    commits: row.commits === null ? null : TIMELINE_COMMITS.read(row.commits, row.id),
  }));
}
