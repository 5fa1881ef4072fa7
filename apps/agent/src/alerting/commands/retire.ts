import {
  formatCount,
  formatInstant,
  matches,
  mayCoverTeam,
  printable,
  type Retirement,
  UserError,
} from '@tideline/core';
import type { Command } from 'commander';
import { type Column, formatTable, print } from '../../cli/terminal';
import {
  authorOf,
  describeMatcher,
  inStore,
  listInStore,
  matcherOf,
  type NameOptions,
  storeCommand,
  withAuthor,
  withMatcher,
  withTeam,
} from './options';

const COLUMNS: Column<Retirement>[] = [
  { title: 'ID', cell: (retirement) => retirement.id },
  { title: 'MATCHES', cell: (retirement) => describeMatcher(retirement.match) },
  { title: 'SINCE', cell: (retirement) => formatInstant(retirement.createdAt) },
  { title: 'AUTHOR', cell: (retirement) => retirement.author },
  { title: 'REASON', cell: (retirement) => retirement.reason },
];

export function addRetireCommand(program: Command): void {
  const retire = program
    .command('retire')
    .description('stop alerting on subscriptions that were abandoned on purpose');

  const add = withAuthor(withMatcher(storeCommand(retire, 'add', 'retire the subscriptions that match')));
  add.requiredOption('--reason <TEXT>', 'why');
  add.action(async (options: NameOptions & { author?: string; reason: string }) => {
    const request = {
      author: authorOf(options),
      reason: options.reason,
      createdAt: Date.now(),
    };
    await inStore(add, async (store, config) => {
      const { id, match } = await store.alerts.retire({ ...request, match: matcherOf(options, config) });
      const reports = await store.current.report(undefined, { partitions: false });
      const matched = reports.flatMap(({ cluster, subscriptions }) =>
        subscriptions.filter(({ group, topic, labels }) => matches(match, { cluster, group, topic, labels })),
      );
      const count = formatCount(matched.length, 'subscription');
      print(`Retirement ${id} matches ${count}, from the next poll. One comes back if its commit moves.`);
    });
  });

  const list = withTeam(storeCommand(retire, 'list', 'list retirements'));
  list.action(async () => {
    const found = await listInStore(list, async (store, team) =>
      (await store.alerts.retirements()).filter((one) => mayCoverTeam(team, one)),
    );
    print(found.length > 0 ? formatTable(COLUMNS, found) : 'No retirements.');
  });

  const undo = storeCommand(retire, 'undo', 'alert on those subscriptions again').argument(
    '<ID>',
    'from `tideline retire list`',
  );
  undo.action(async (id: string) => {
    const existed = await inStore(undo, (store) => store.alerts.unretire(id));
    if (!existed)
      throw new UserError(`there is no retirement ${printable(id)}; see \`tideline retire list\``);
    print(`Retirement ${id} is undone.`);
  });
}
