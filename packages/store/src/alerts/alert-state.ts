import {
  type Acknowledgement,
  type AlertDecisions,
  type AlertKind,
  type Matcher,
  matches,
  type Severity,
  type TrackedAlert,
  UserError,
} from '@tideline/core';
import { insertRows } from '../database/bulk';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import type { Prisma } from '../generated/sqlite/client';
import { ALERT } from '../records/alerts';
import { readEach } from '../records/record';
import { storedTime } from './rows';
import { silencesDuring } from './silences';

export const OPEN_STATES = ['pending', 'firing'];

async function loadAlerts(sql: Sql, where: Prisma.AlertWhereInput): Promise<TrackedAlert[]> {
  const rows = await sql.prisma.alert.findMany({ where, select: { id: true, data: true } });
  return readEach(rows, ({ id, data }) => ALERT.read(data, id));
}

/** Without a damaged one, whose condition then opens a new alert. */
export function loadOpenAlerts(sql: Sql, cluster: string): Promise<TrackedAlert[]> {
  return loadAlerts(sql, { cluster: toStoredText(cluster), state: { in: OPEN_STATES } });
}

export async function findAlert(sql: Sql, id: string): Promise<TrackedAlert | null> {
  const row = await sql.prisma.alert.findUnique({ where: { id: toStoredText(id) }, select: { data: true } });
  return row && ALERT.read(row.data, id);
}

/** The silences in force, and the acknowledgements of firing alerts. */
export async function loadDecisions(sql: Sql, now: number): Promise<AlertDecisions> {
  const rows = await sql.query<{
    alertId: string;
    revision: number;
    author: string;
    note: string;
    at: number;
  }>(`SELECT k.* FROM "Alert" a JOIN "Acknowledgement" k ON k."alertId" = a."id" WHERE a."state" = 'firing'`);
  return {
    silences: await silencesDuring(sql, { from: now, to: now }),
    acknowledgements: rows.map((row) => ({
      ...row,
      author: fromStoredText(row.author),
      note: fromStoredText(row.note),
    })),
  };
}

export interface MatchingAcknowledgement extends Omit<Acknowledgement, 'alertId' | 'revision'> {
  match: Matcher;
  /** Null takes every kind. */
  kind: AlertKind | null;
  severity?: Severity | undefined;
}

/** Covers the alerts that are firing now, as they are now. Gives how many had not been acknowledged before. */
export async function acknowledgeMatching(sql: Sql, request: MatchingAcknowledgement): Promise<number> {
  const { match, kind, severity, author, note, at } = request;
  if (kind === null && Object.values(match).every((pattern) => pattern === undefined))
    throw new UserError("Name a cluster, topic, group or kind; to acknowledge everything, use cluster '*'.");
  if (Object.values(match).includes('')) throw new UserError('An empty pattern matches nothing.');
  const firing = await loadAlerts(sql, { state: 'firing' });
  const { acknowledgements } = await loadDecisions(sql, at);
  const given = new Set(acknowledgements.map(({ alertId, revision }) => `${alertId} ${revision}`));
  const decision = { author: toStoredText(author), note: toStoredText(note), at: storedTime(at) };
  const rows = firing
    .filter((alert) => (kind === null || alert.kind === kind) && matches(match, alert))
    .filter((alert) => severity === undefined || alert.severity === severity)
    .filter(({ id, revision, acknowledgement }) => !acknowledgement && !given.has(`${id} ${revision}`))
    .map(({ id, revision }) => ({ alertId: id, revision, ...decision }));
  await insertRows(sql, 'Acknowledgement', rows, ['alertId', 'revision']);
  return rows.length;
}

/** False if there is no such alert. A second acknowledgement of the same revision changes nothing. */
export async function acknowledge(sql: Sql, request: Omit<Acknowledgement, 'revision'>): Promise<boolean> {
  const alert = await findAlert(sql, request.alertId);
  if (!alert) return false;
  if (alert.acknowledgement) return true;
  if (alert.state !== 'firing')
    throw new UserError(`Only a firing alert can be acknowledged; this one is ${alert.state}.`);
  const key = { alertId: alert.id, revision: alert.revision };
  if (await sql.prisma.acknowledgement.findFirst({ where: key })) return true;
  const { author, note, at } = request;
  const row = { ...key, author: toStoredText(author), note: toStoredText(note), at: storedTime(at) };
  await insertRows(sql, 'Acknowledgement', [row], Object.keys(key));
  return true;
}
