import {
  type Acknowledgement,
  type Alert,
  type AlertKind,
  ConflictError,
  groupBy,
  type Matcher,
  matches,
  NO_TEAMS,
  ownedLabels,
  type Severity,
  type Team,
  UserError,
} from '@tideline/core';
import { insertRows } from '../database/bulk';
import type { Database, Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { readAlert } from './alert-reads';
import { acknowledgementsOf, loadAlerts, loadDecisions } from './alert-state';
import { idFrom, storedTime } from './rows';

type Words = Omit<Acknowledgement, 'alertId' | 'revision'>;

/** An alert as a person saw it. */
type Seen = Pick<Alert, 'id' | 'revision'>;

interface MatchingAcknowledgement extends Words {
  match: Matcher;
  /** Null takes every kind. */
  kind: AlertKind | null;
  severity?: Severity | undefined;
  /** An alert's stored `team` label is its owner at the last poll, which may be long ago. */
  teams?: readonly Team[];
}

function earlierOf(given: readonly Acknowledgement[]): (alert: Seen) => Acknowledgement[] {
  const byAlert = groupBy(given, ({ alertId }) => alertId);
  return ({ id, revision }) => byAlert.get(id)?.filter((one) => one.revision === revision) ?? [];
}

/** Adds to what others have said. Gives how many of the alerts nobody had acknowledged. */
async function record(
  sql: Sql,
  alerts: readonly Alert[],
  given: readonly Acknowledgement[],
  { author, note, at }: Words,
): Promise<number> {
  const earlier = earlierOf(given);
  const words = { author: toStoredText(author), note: toStoredText(note), digest: idFrom(author, note) };
  const rows = alerts
    .filter((alert) => !earlier(alert).some((one) => one.author === author && one.note === note))
    .map((alert) => ({
      alertId: alert.id,
      revision: alert.revision,
      ...words,
      // The first stays first, whatever the clocks of two machines say.
      at: storedTime(Math.max(at, ...earlier(alert).map((one) => one.at + 1))),
    }));
  await insertRows(sql, 'Acknowledgement', rows, ['alertId', 'revision', 'digest']);
  return alerts.filter((alert) => !alert.acknowledgement && earlier(alert).length === 0).length;
}

/** Covers the alerts that are firing now, as they are now. Gives how many had not been acknowledged before. */
export function acknowledgeMatching(db: Database, request: MatchingAcknowledgement): Promise<number> {
  const { match, kind, severity, at, teams = NO_TEAMS } = request;
  return db.transaction(async (tx) => {
    if (kind === null && Object.values(match).every((pattern) => pattern === undefined))
      throw new UserError(
        "Name a cluster, topic, group, team or kind; to acknowledge everything, use cluster '*'.",
      );
    if (Object.values(match).includes('')) throw new UserError('An empty pattern matches nothing.');
    const { acknowledgements } = await loadDecisions(tx, at);
    const earlier = earlierOf(acknowledgements);
    const alerts = (await loadAlerts(tx, { state: 'firing' }))
      .filter(
        (alert) =>
          (kind === null || alert.kind === kind) &&
          matches(match, { ...alert, labels: ownedLabels(teams, alert) }),
      )
      .filter((alert) => severity === undefined || alert.severity === severity)
      .filter((alert) => !alert.acknowledgement && earlier(alert).length === 0);
    return record(tx, alerts, [], request);
  });
}

/** A loss ends when it is acknowledged, and a second person's note still belongs on it. */
function takesAcknowledgement({ state, acknowledgement }: Alert): boolean {
  return state === 'firing' || acknowledgement !== null;
}

/** Covers those that are still as the person saw them. `outOfDate` names the others that are firing. */
export function acknowledgeSeen(
  db: Database,
  seen: readonly Seen[],
  words: Words,
): Promise<{ count: number; outOfDate: string[] }> {
  const revisions = new Map(seen.map(({ id, revision }) => [id, revision]));
  const isAsSeen = ({ id, revision }: Alert): boolean => revisions.get(id) === revision;
  return db.transaction(async (tx) => {
    const alerts = await loadAlerts(tx, { id: { in: [...revisions.keys()].map(toStoredText) } });
    const covered = alerts.filter((alert) => isAsSeen(alert) && takesAcknowledgement(alert));
    const { acknowledgements } = await loadDecisions(tx, words.at);
    return {
      count: await record(tx, covered, acknowledgements, words),
      outOfDate: alerts.filter((alert) => alert.state === 'firing' && !isAsSeen(alert)).map(({ id }) => id),
    };
  });
}

/** With `revision`, it is refused if the alert is no longer what the person saw. */
export async function acknowledge(
  sql: Sql,
  request: Words & { alertId: string; revision?: number | undefined },
): Promise<Alert | null> {
  const { alertId, revision } = request;
  const alert = await readAlert(sql, alertId);
  if (!alert) return null;
  if (revision !== undefined && alert.state === 'resolved' && !alert.acknowledgement)
    throw new ConflictError(`The alert has ended since you saw it. ${alert.ending ?? ''}`.trim());
  if (revision !== undefined && revision !== alert.revision)
    throw new ConflictError('The alert has got worse since you saw it, so it was not acknowledged.');
  if (!takesAcknowledgement(alert))
    throw new UserError(`Only a firing alert can be acknowledged; this one is ${alert.state}.`);
  await record(sql, [alert], await acknowledgementsOf(sql, alertId), request);
  return readAlert(sql, alertId);
}
