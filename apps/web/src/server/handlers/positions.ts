import { presentPush, presentPushedPosition } from '@tideline/api';
import { authorOf, recordChange } from '../access/authorship';
import { pageEnd, pageOf } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

/** A push is no decision, and would flood the log of changes. */
export async function pushPositions({
  store,
  config,
  body,
  now,
}: CallOf<'pushPositions'>): Answer<'pushPositions'> {
  return presentPush(body, await store.pushed.push(body, config.clusters, now));
}

export async function listPositions({
  store,
  config,
  query,
}: CallOf<'listPositions'>): Answer<'listPositions'> {
  const all = await store.pushed.list({ ...query, team: chosenTeam({ config, query }) });
  return { positions: pageOf(all, query).map(presentPushedPosition), ...pageEnd(query, all.length) };
}

export async function removePositions(call: CallOf<'removePositions'>): Answer<'removePositions'> {
  const { store, query, now } = call;
  const author = authorOf(call, query.author);
  const removed = await store.pushed.remove({ ...query, author }, now);
  await recordChange(call, author, query.reader);
  return { removed: removed.map(presentPushedPosition) };
}
