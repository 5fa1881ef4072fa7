import {
  type Alert,
  type AlertKind,
  type AlertState,
  coversKind,
  type Delivery,
  type Matcher,
  matches,
  mutingSilence,
  type Notice,
  quietByDecision,
  type Severity,
  type Silence,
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

/** Newest first. */
export async function listAlerts(sql: Sql, query: AlertQuery): Promise<Page<Alert>> {
  const { after, orderBy, take } = newestFirst('activeAt', query);
  const read = (count: number, last?: AlertRow): Promise<AlertRow[]> =>
    sql.prisma.alert.findMany({
      where: { AND: whereOf(query), OR: last ? olderThan('activeAt', last.activeAt, last.id) : after },
      select: { id: true, activeAt: true, data: true },
      orderBy,
      take: count,
    });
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

export async function countAlerts(sql: Sql, filter: AlertFilter): Promise<AlertCount[]> {
  const rows = await sql.prisma.alert.groupBy({
    by: ['cluster', 'kind', 'severity', 'peakSeverity', 'state'],
    where: whereOf(filter),
    _count: true,
  });
  return rows.map(
    ({ _count: count, ...row }) => ({ ...row, cluster: fromStoredText(row.cluster), count }) as AlertCount,
  );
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
