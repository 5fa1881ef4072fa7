import type { Alert } from '@tideline/core';
import {
  type Acknowledgement,
  type AlertKind,
  type Matcher,
  matches,
  type Severity,
  UserError,
} from '@tideline/core';
import { insertRows } from '../database/bulk';
import type { Database, Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { readAlert } from './alert-reads';
import { loadAlerts, loadDecisions } from './alert-state';
import { storedTime } from './rows';

interface MatchingAcknowledgement extends Omit<Acknowledgement, 'alertId' | 'revision'> {
  match: Matcher;
  /** Null takes every kind. */
  kind: AlertKind | null;
  severity?: Severity | undefined;
}

/** Covers the alerts that are firing now, as they are now. Gives how many had not been acknowledged before. */
export function acknowledgeMatching(db: Database, request: MatchingAcknowledgement): Promise<number> {
  return db.transaction((tx) => acknowledgeFiring(tx, request));
}

async function acknowledgeFiring(sql: Sql, request: MatchingAcknowledgement): Promise<number> {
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

/** A second acknowledgement of the same revision changes nothing. */
export async function acknowledge(
  sql: Sql,
  request: Omit<Acknowledgement, 'revision'>,
): Promise<Alert | null> {
  const { alertId, author, note, at } = request;
  const alert = await readAlert(sql, alertId);
  if (!alert || alert.acknowledgement) return alert;
  if (alert.state !== 'firing')
    throw new UserError(`Only a firing alert can be acknowledged; this one is ${alert.state}.`);
  const key = { alertId, revision: alert.revision };
  const row = { ...key, author: toStoredText(author), note: toStoredText(note), at: storedTime(at) };
  await insertRows(sql, 'Acknowledgement', [row], Object.keys(key));
  return readAlert(sql, alertId);
}
