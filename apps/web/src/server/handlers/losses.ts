import { type ApiLoss, presentLosses, presentLossIncident, presentWholeLossIncident } from '@tideline/api';
import { commitsCsv, type LossIncident } from '@tideline/core';
import { allPages, type LossQuery } from '@tideline/store';
import type { Context } from '../context';
import { found, quoted } from '../http/errors';
import { type Episode, postmortemOf, readEpisode } from '../reads/episode';
import { badCursor } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

function filterOf(call: CallOf<'listLosses'>): Omit<LossQuery, 'limit'> {
  const { cluster, group, topic, state, from, to, q } = call.query;
  return {
    team: chosenTeam(call),
    cluster,
    group,
    topic,
    from,
    to,
    search: q,
    open: state && state === 'open',
  };
}

const INCIDENTS_PER_READ = 200;

/**
 * A page can end inside an incident, so its cursor has two parts: the id of its last loss, and the store's
 * cursor for the incidents among which that one was.
 */
function readLossCursor(text: string | undefined): {
  lastId?: string | undefined;
  cursor?: string | undefined;
} {
  if (text === undefined) return {};
  const match = /^([^~]+)~(.*)$/.exec(text);
  if (!match) throw badCursor();
  return { lastId: match[1], cursor: match[2] || undefined };
}

export async function listLosses(call: CallOf<'listLosses'>): Answer<'listLosses'> {
  const { store, config, query } = call;
  const start = readLossCursor(query.cursor);
  const losses: ApiLoss[] = [];
  let { cursor } = start;
  let afterLast = '';
  do {
    const page = await store.losses.incidents({ ...filterOf(call), limit: INCIDENTS_PER_READ, cursor });
    const runs = page.items.flatMap((incident) => presentLosses(incident, config.teams));
    for (const run of runs.slice(runs.findIndex(({ id }) => id === start.lastId) + 1)) {
      if (losses.length === query.limit) return { losses, nextCursor: afterLast };
      losses.push(run);
      afterLast = `${run.id}~${cursor ?? ''}`;
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return { losses, nextCursor: null };
}

export async function listLossIncidents(call: CallOf<'listLossIncidents'>): Answer<'listLossIncidents'> {
  const { store, config, query } = call;
  const { limit, cursor } = query;
  const { items, nextCursor } = await store.losses.incidents({ ...filterOf(call), limit, cursor });
  return { incidents: items.map((incident) => presentLossIncident(incident, config.teams)), nextCursor };
}

async function findLoss({ store }: Context, id: string): Promise<LossIncident> {
  return found(await store.losses.incident(id), `loss incident ${quoted(id)}`);
}

async function episodeOf(context: Context, loss: LossIncident): Promise<Episode> {
  const alerts = await allPages((page) => context.store.alerts.list({ lossId: loss.id, ...page }));
  return readEpisode(context, alerts, [loss]);
}

export async function getLossIncident(call: CallOf<'getLossIncident'>): Answer<'getLossIncident'> {
  const loss = await findLoss(call, call.id);
  const { losses: _losses, ...record } = (await episodeOf(call, loss)).record;
  return { loss: presentWholeLossIncident(loss, call.config.teams), ...record };
}

export async function exportLossIncident(call: CallOf<'exportLossIncident'>): Answer<'exportLossIncident'> {
  return postmortemOf(call, await episodeOf(call, await findLoss(call, call.id)));
}

export async function getCommitsBeforeLoss(
  call: CallOf<'getCommitsBeforeLoss'>,
): Answer<'getCommitsBeforeLoss'> {
  const { topic, commitsBefore } = await findLoss(call, call.id);
  return commitsCsv(topic, commitsBefore);
}
