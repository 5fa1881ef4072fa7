import { randomUUID } from 'node:crypto';
import {
  type Channel,
  type Delivery,
  formatInstant,
  isChannelOfTeam,
  printable,
  testNotification,
  UserError,
} from '@tideline/core';
import type { ChannelHealth } from '@tideline/store';
import type { Command } from 'commander';
import { configOf, withSettings } from '../../cli/settings';
import { type Column, formatTable, print } from '../../cli/terminal';
import { authorOf, instantCell, listInStore, storeCommand, withTeam } from './options';

const LOG_LINES = 50;

const CHANNEL_COLUMNS: Column<ChannelHealth>[] = [
  { title: 'NAME', cell: (channel) => channel.name },
  { title: 'TYPE', cell: (channel) => channel.type },
  { title: 'PAGER', cell: (channel) => (channel.pager ? 'yes' : 'no') },
  { title: 'WAITING', cell: (channel) => String(channel.pending), align: 'right' },
  { title: 'LAST DELIVERY', cell: (channel) => instantCell(channel.lastDeliveredAt) },
  { title: 'ERROR', cell: (channel) => channel.error },
];

const LOG_COLUMNS: Column<Delivery>[] = [
  { title: 'CREATED', cell: (delivery) => formatInstant(delivery.createdAt) },
  { title: 'CHANNEL', cell: (delivery) => delivery.channel },
  { title: 'STATE', cell: (delivery) => delivery.state },
  { title: 'ATTEMPTS', cell: (delivery) => String(delivery.attempts), align: 'right' },
  { title: 'TITLE', cell: (delivery) => delivery.title },
  { title: 'LAST ERROR', cell: (delivery) => delivery.error },
];

export function addChannelsCommand(program: Command): void {
  const channels = program
    .command('channels')
    .description('send a test message, or see how delivery is going');

  const test = channels
    .command('test')
    .description('send a test message from here, with no agent or database')
    .argument('<NAME...>', 'the channels to try');
  withSettings(test, ['config', 'webhook']).action(async (names: string[]) => {
    const { channels: known } = configOf(test).alerting;
    const results = await Promise.all(names.map((name) => findChannel(known, name)).map(sendTest));
    const failed = names.filter((_, index) => !results[index]);
    if (failed.length > 0) throw new UserError(`the test did not reach ${failed.join(', ')}`);
  });

  const list = withTeam(storeCommand(channels, 'list', "list the agent's channels and their health"));
  list.action(async () => {
    const found = await listInStore(list, async (store, team) =>
      (await store.alerts.channels()).filter(({ name }) => isChannelOfTeam(team, name)),
    );
    print(found.length > 0 ? formatTable(CHANNEL_COLUMNS, found) : 'The agent has no channels.');
  });

  const log = withTeam(storeCommand(channels, 'log', `list the latest ${LOG_LINES} messages`));
  log.option('--failing', 'only those that failed or are being retried');
  log.action(async ({ failing }: { failing?: boolean }) => {
    const { items } = await listInStore(log, (store, team) =>
      store.alerts.deliveries({ failing, team, limit: LOG_LINES }),
    );
    print(items.length > 0 ? formatTable(LOG_COLUMNS, items) : 'No messages.');
  });
}

function findChannel(channels: readonly Channel[], name: string): Channel {
  const channel = channels.find((candidate) => candidate.name === name);
  if (channel) return channel;
  const names = channels.map((known) => known.name).join(', ') || 'none; give --config or --webhook';
  throw new UserError(`there is no channel ${printable(name)}; the channels are: ${names}`);
}

async function sendTest(channel: Channel): Promise<boolean> {
  const { deliver } = await import('@tideline/notify');
  const test = testNotification({
    id: randomUUID(),
    channel: channel.name,
    author: authorOf({}),
    at: Date.now(),
  });
  const outcome = await deliver(channel, test);
  print(`${channel.name}: ${outcome.delivered ? 'accepted' : printable(outcome.error)}`);
  return outcome.delivered;
}
