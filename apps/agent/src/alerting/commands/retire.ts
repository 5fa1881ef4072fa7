import { formatCount, formatInstant, matches, printable, type Retirement, UserError } from '@tideline/core';
import type { Command } from 'commander';
import { type Column, formatTable, print } from '../../cli/terminal';
import {
  authorOf,
  describeMatcher,
  inStore,
  matcherOf,
  type NameOptions,
  storeCommand,
  withAuthor,
  withMatcher,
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
      match: matcherOf(options),
      author: authorOf(options),
      reason: options.reason,
      createdAt: Date.now(),
    };
    await inStore(add, async (store) => {
      const { id, match } = await store.alerts.retire(request);
      const reports = await store.current.report(undefined, { partitions: false });
      const matched = reports.flatMap(({ cluster, subscriptions }) =>
        subscriptions.filter(({ group, topic }) => matches(match, { cluster, group, topic })),
      );
      const count = formatCount(matched.length, 'subscription');
      print(`Retirement ${id} matches ${count}, from the next poll. One comes back if its commit moves.`);
    });
  });

  const list = storeCommand(retire, 'list', 'list retirements');
  list.action(async () => {
    const found = await inStore(list, (store) => store.alerts.retirements());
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
