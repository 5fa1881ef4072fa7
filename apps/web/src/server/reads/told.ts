import { type ApiTold, presentTold, toInstant } from '@tideline/api';
import { type Alert, matches, type Silence } from '@tideline/core';
import type { AlertRecord } from '@tideline/store';
import type { Context } from '../context';
import { wasPage } from './was-page';

/** The page that named a reader is sought among this many of the cluster's alerts. */
const MOST_SEARCHED = 1000;

async function decisionBehind(
  { store }: Context,
  alert: Alert,
  silences: readonly Silence[],
): Promise<ApiTold['decision']> {
  const { quietReason, acknowledgement, silenceId } = alert;
  if (quietReason === 'acknowledged' && acknowledgement) {
    const { author, note, at } = acknowledgement;
    return { author, reason: note, at: toInstant(at), until: null };
  }
  if (quietReason === 'silenced') {
    // An alert that has ended no longer names its silence.
    const silence = silences.findLast(({ id }) =>
      silenceId === null ? !alert.brokenSilenceIds.includes(id) : id === silenceId,
    );
    if (!silence) return null;
    const { author, reason, createdAt, expiredAt, endsAt } = silence;
    return { author, reason, at: toInstant(createdAt), until: toInstant(expiredAt ?? endsAt) };
  }
  if (quietReason !== 'retired') return null;
  const retirement = (await store.alerts.retirements()).find(
    ({ match, createdAt }) => matches(match, alert) && createdAt <= (alert.resolvedAt ?? Infinity),
  );
  if (!retirement) return null;
  return {
    author: retirement.author,
    reason: retirement.reason,
    at: toInstant(retirement.createdAt),
    until: null,
  };
}

async function namedIn({ store }: Context, alert: Alert): Promise<string | null> {
  if (alert.quietReason !== 'named') return null;
  const { items } = await store.alerts.list({
    cluster: alert.cluster,
    to: alert.updatedAt,
    limit: MOST_SEARCHED,
  });
  const caller = items.find(({ idleReaders }) =>
    idleReaders.some(({ group, topic }) => group === alert.group && topic === alert.topic),
  );
  return caller && caller.id !== alert.id ? caller.id : null;
}

/** Who was told of an alert, or why nobody was. */
export async function readTold(context: Context, record: AlertRecord): Promise<ApiTold> {
  const { alert, silences, deliveries, reminders } = record;
  const messages = [...deliveries, ...reminders]
    .sort((a, b) => a.createdAt - b.createdAt)
    .map((delivery) => ({ ...delivery, page: wasPage(delivery, record) }));
  const [decision, namedInAlertId] = await Promise.all([
    decisionBehind(context, alert, silences),
    namedIn(context, alert),
  ]);
  return presentTold(alert, messages, { decision, namedInAlertId });
}
