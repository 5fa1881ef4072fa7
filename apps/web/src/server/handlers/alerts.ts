import { type ApiTold, presentAlert } from '@tideline/api';
import type { Alert } from '@tideline/core';
import type { Context } from '../context';
import { found, quoted } from '../http/errors';
import { type Episode, postmortemOf, readEpisode } from '../reads/episode';
import { readTold } from '../reads/told';
import type { Answer, CallOf } from './handler';

export async function listAlerts({ store, query }: CallOf<'listAlerts'>): Answer<'listAlerts'> {
  const { items, nextCursor } = await store.alerts.list(query);
  return { alerts: items.map(presentAlert), nextCursor };
}

async function readAlert(
  context: Context,
  id: string,
): Promise<{ alert: Alert; told: ApiTold; episode: Episode }> {
  const record = found(await context.store.alerts.get(id), `alert ${quoted(id)}`);
  const { alert } = record;
  const losses = await Promise.all(alert.losses.map((loss) => context.store.losses.incident(loss.id)));
  return {
    alert,
    told: await readTold(context, record),
    episode: await readEpisode(
      context,
      [alert],
      losses.filter((loss) => loss !== null),
    ),
  };
}

export async function getAlert(call: CallOf<'getAlert'>): Answer<'getAlert'> {
  const { alert, told, episode } = await readAlert(call, call.id);
  const { alerts: _alerts, ...record } = episode.record;
  return { alert: presentAlert(alert), told, ...record };
}

export async function exportAlert(call: CallOf<'exportAlert'>): Answer<'exportAlert'> {
  const { told, episode } = await readAlert(call, call.id);
  return { ...(await postmortemOf(call, episode)), told };
}
