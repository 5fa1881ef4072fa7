import {
  ALERT_KINDS,
  type AlertKind,
  formatCount,
  formatInstant,
  type Matcher,
  printable,
  type Silence,
  silenceState,
  UserError,
} from '@tideline/core';
import type { Store } from '@tideline/store';
import { type Command, Option } from 'commander';
import { durationArgument } from '../../advice/arguments';
import { type Column, formatTable, print } from '../../cli/terminal';
import {
  authorOf,
  describeMatcher,
  everyItem,
  inStore,
  listInStore,
  matcherOf,
  type NameOptions,
  storeCommand,
  withAuthor,
  withMatcher,
  withTeam,
} from './options';

interface AddOptions extends NameOptions {
  kind?: AlertKind;
  from?: string;
  until?: string;
  for?: number;
  muteLosses?: boolean;
  author?: string;
  reason: string;
}

const COLUMNS: Column<Silence>[] = [
  { title: 'ID', cell: (silence) => silence.id },
  { title: 'STATE', cell: (silence) => silenceState(silence, Date.now()) },
  { title: 'MATCHES', cell: ({ match, kind }) => describeMatcher({ ...match, kind }) },
  { title: 'FROM', cell: (silence) => formatInstant(silence.startsAt) },
  { title: 'UNTIL', cell: (silence) => formatInstant(silence.expiredAt ?? silence.endsAt) },
  { title: 'PLANNED WORK', cell: (silence) => (silence.plannedWork ? 'yes' : 'no') },
  { title: 'AUTHOR', cell: (silence) => silence.author },
  { title: 'REASON', cell: (silence) => silence.reason },
];

export function addSilenceCommand(program: Command): void {
  const silence = program.command('silence').description('mute alerts for a while');

  const add = withAuthor(withMatcher(storeCommand(silence, 'add', 'mute the alerts that match')))
    .addOption(new Option('--kind <KIND>', 'only this kind of alert').choices(ALERT_KINDS))
    .option('--from <TIME>', 'when it starts, such as "Friday 18:00"; now by default')
    .option('--until <TIME>', 'when it ends')
    .addOption(
      new Option('--for <DURATION>', 'how long it lasts').argParser(durationArgument).conflicts('until'),
    )
    .option(
      '--planned-work',
      'break the silence, and page, for a loss or a deadline before its end; the default',
    )
    .addOption(
      new Option('--mute-losses', 'never break the silence, even when data is lost').conflicts('plannedWork'),
    )
    .requiredOption('--reason <TEXT>', 'why');
  add.action((options: AddOptions) =>
    inStore(add, (store, config) => addSilence(store, matcherOf(options, config), options)),
  );

  const list = withTeam(storeCommand(silence, 'list', 'list silences')).option(
    '--all',
    'include those that have ended',
  );
  list.action(async ({ all }: { all?: boolean }) => {
    const query = { now: Date.now(), ended: all ? undefined : false };
    const found = await listInStore(list, (store, team) =>
      everyItem((page) => store.alerts.silences({ ...query, team, ...page })),
    );
    print(found.length > 0 ? formatTable(COLUMNS, found) : 'No silences.');
  });

  const end = withAuthor(storeCommand(silence, 'end', 'end a silence now')).argument(
    '<ID>',
    'from `tideline silence list`',
  );
  end.action(async (id: string, options: { author?: string }) => {
    const ended = await inStore(end, (store) =>
      store.alerts.expireSilence(id, authorOf(options), Date.now()),
    );
    if (!ended) throw new UserError(`there is no silence ${printable(id)}; see \`tideline silence list\``);
    print(`Silence ${id} has ended.`);
  });
}

async function periodOf(options: AddOptions, now: number): Promise<{ startsAt: number; endsAt: number }> {
  const { parseMoment } = await import('../../advice/moment');
  const startsAt = options.from === undefined ? now : parseMoment('--from', options.from, now, now);
  if (options.for !== undefined) return { startsAt, endsAt: startsAt + options.for };
  if (options.until === undefined) throw new UserError('say when the silence ends, with --for or --until');
  return { startsAt, endsAt: parseMoment('--until', options.until, now, startsAt) };
}

async function addSilence(store: Store, match: Matcher, options: AddOptions): Promise<void> {
  const now = Date.now();
  const silence = await store.alerts.addSilence({
    ...(await periodOf(options, now)),
    match,
    kind: options.kind ?? null,
    plannedWork: !options.muteLosses,
    author: authorOf(options),
    reason: options.reason,
    createdAt: now,
  });
  const { readCoverage } = await import('@tideline/store');
  const { subscriptions, alerts, breaking } = await readCoverage(store, silence.match, silence);
  print(
    `Silence ${silence.id} runs from ${formatInstant(silence.startsAt)} until ${formatInstant(silence.endsAt)}.`,
  );
  print(`It matches ${formatCount(subscriptions.total, 'subscription')}.`);
  print(`Firing alerts that it matches: ${alerts.length}.`);
  const endangered = silence.plannedWork
    ? [...breaking]
    : alerts.filter(({ deadlineAt }) => deadlineAt !== null && deadlineAt < silence.endsAt);
  if (endangered.length === 0) return;
  const consequence = silence.plannedWork
    ? 'They will break it and page, even if acknowledged. To buy time first, see `tideline remedy`.'
    : 'Nobody will be told of their loss until then.';
  print(`Of those, with a deadline before its end: ${endangered.length}. ${consequence}`);
}
