import { presentChannel, presentDelivery } from '@tideline/api';
import { isChannelOfTeam } from '@tideline/core';
import { authorOf, recordChange } from '../access/authorship';
import { found, quoted } from '../http/errors';
import { pageEnd, pageOf } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

export async function listChannels({ store, config, query }: CallOf<'listChannels'>): Answer<'listChannels'> {
  const team = chosenTeam({ config, query });
  const channels = (await store.alerts.channels()).filter(({ name }) => isChannelOfTeam(team, name));
  return { channels: pageOf(channels, query).map(presentChannel), ...pageEnd(query, channels.length) };
}

export async function testChannel(call: CallOf<'testChannel'>): Answer<'testChannel'> {
  const { channel } = call.body;
  const author = authorOf(call, call.body.author);
  const requested = await call.store.alerts.requestTest({ channel, author, at: call.now });
  const delivery = found(requested, `channel ${quoted(channel)}`);
  await recordChange(call, author, delivery.id);
  return { delivery: presentDelivery(delivery) };
}

export async function listDeliveries({
  store,
  config,
  query,
}: CallOf<'listDeliveries'>): Answer<'listDeliveries'> {
  const { items, nextCursor } = await store.alerts.deliveries({
    ...query,
    team: chosenTeam({ config, query }),
  });
  return { deliveries: items.map(presentDelivery), nextCursor };
}

export async function getDelivery({ store, id }: CallOf<'getDelivery'>): Answer<'getDelivery'> {
  return { delivery: presentDelivery(found(await store.alerts.delivery(id), `delivery ${quoted(id)}`)) };
}
