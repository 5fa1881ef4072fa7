import { presentHold, presentRaise } from '@tideline/api';
import { authorOf, recordChange } from '../access/authorship';
import { found, quoted } from '../http/errors';
import { findSubscription } from '../reads/lookup';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

export async function listRaises({ store, config, query, now }: CallOf<'listRaises'>): Answer<'listRaises'> {
  const { items, nextCursor } = await store.raises.list(
    { ...query, team: chosenTeam({ config, query }) },
    now,
  );
  return { raises: items.map(presentRaise), nextCursor };
}

export async function keepRaise(call: CallOf<'keepRaise'>): Answer<'keepRaise'> {
  const { store, id, body, now } = call;
  const author = authorOf(call, body.author);
  const raise = found(await store.raises.markPermanent(id, author, now), `raise ${quoted(id)}`);
  await recordChange(call, author, id);
  return { raise: presentRaise(raise) };
}

export async function listHolds({ store, config, query }: CallOf<'listHolds'>): Answer<'listHolds'> {
  const { items, nextCursor } = await store.raises.holds({ ...query, team: chosenTeam({ config, query }) });
  return { holds: items.map(presentHold), nextCursor };
}

export async function getHold({ store, id }: CallOf<'getHold'>): Answer<'getHold'> {
  return { hold: presentHold(found(await store.raises.hold(id), `hold ${quoted(id)}`)) };
}

export async function addHold(call: CallOf<'addHold'>): Answer<'addHold'> {
  const { store, body, now } = call;
  const author = authorOf(call, body.author);
  const hold = await store.raises.requestHold(
    await findSubscription(store, body),
    { author, buysMs: body.buys },
    now,
    body.requestId,
  );
  if (hold.openedAt === now) await recordChange(call, author, hold.id);
  return { hold: presentHold(hold) };
}

export async function releaseHold(call: CallOf<'releaseHold'>): Answer<'releaseHold'> {
  const { store, id, query } = call;
  const author = authorOf(call, query.author);
  const hold = found(await store.raises.askRelease(id, author), `hold ${quoted(id)}`);
  await recordChange(call, author, id);
  return { hold: presentHold(hold) };
}
