import { type ApiTold, presentAlert } from '@tideline/api';
import type { Alert } from '@tideline/core';
import { allPages } from '@tideline/store';
import type { Context } from '../context';
import { ApiError, found, quoted } from '../http/errors';
import { compareByUrgency } from '../reads/alert-order';
import { type Episode, postmortemOf, readEpisode } from '../reads/episode';
import { pageEnd, pageOf } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import { readTold } from '../reads/told';
import type { Answer, CallOf } from './handler';

export async function listAlerts(call: CallOf<'listAlerts'>): Answer<'listAlerts'> {
  const { store, config, query } = call;
  const filter = { ...query, team: chosenTeam(call), search: query.q };
  if (query.sort === 'newest') {
    const { items, nextCursor } = await store.alerts.list(filter);
    return { alerts: items.map((alert) => presentAlert(alert, config.teams)), nextCursor };
  }
  if (query.state === undefined || query.state === 'resolved')
    throw new ApiError('bad-request', 'sort: only open alerts have an urgency, so add state=open');
  const open = await allPages((page) => store.alerts.list({ ...filter, ...page }));
  return {
    alerts: pageOf(open.sort(compareByUrgency), query).map((alert) => presentAlert(alert, config.teams)),
    nextCursor: pageEnd(query, open.length).nextCursor,
  };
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
  return { alert: presentAlert(alert, call.config.teams), told, ...record };
}

export async function exportAlert(call: CallOf<'exportAlert'>): Answer<'exportAlert'> {
  const { told, episode } = await readAlert(call, call.id);
  return { ...(await postmortemOf(call, episode)), told };
}
