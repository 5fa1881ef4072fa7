import type { Operation } from '@tideline/api';
import { presentRaise } from '@tideline/api';
import type { Raise, TeamChoice } from '@tideline/core';
import { describeChange, formatBytes, formatInstant, printable, shortList, UserError } from '@tideline/core';
import type { Store } from '@tideline/store';
import { allPages } from '@tideline/store';
import type { Column } from '../cli/terminal';
import { formatTable, known, print, printJson } from '../cli/terminal';
import { commandText, paragraphs } from './format-advice';

export interface ListOptions {
  cluster?: string;
  topic?: string;
  team?: TeamChoice | undefined;
  all?: boolean;
  json?: boolean;
}

const COLUMNS: Column<Raise>[] = [
  { title: 'ID', cell: ({ id }) => id },
  { title: 'CLUSTER', cell: ({ cluster }) => cluster },
  { title: 'TOPIC', cell: ({ topic }) => topic },
  { title: 'STATE', cell: ({ state }) => state },
  { title: 'SINCE', cell: ({ openedAt }) => formatInstant(openedAt) },
  { title: 'EXTRA DISK', align: 'right', cell: ({ extraBytes }) => known(extraBytes, formatBytes) },
  { title: 'FOR', cell: ({ neededBy }) => shortList(neededBy, 'group') },
  { title: 'RAISED', cell: ({ original, raised }) => describeChange(original, raised) },
];

export function filterOf({ cluster, topic, team, all }: ListOptions): ListOptions & { ended?: boolean } {
  return { cluster, topic, team, ended: all ? undefined : false };
}

export async function printRaises(store: Store, options: ListOptions): Promise<void> {
  const raises = await allPages((page) => store.raises.list({ ...filterOf(options), ...page }, Date.now()));
  if (options.json) return printJson({ raises: raises.map(presentRaise) });
  const undos = raises
    .filter(({ state }) => state !== 'ended')
    .map(({ topic, state, summary, undoCommand }) => {
      const lead = state === 'safe-to-undo' ? 'To undo it:' : 'Do not undo it yet. The undo will be:';
      return `${printable(`${topic}: ${summary} ${lead}`)}\n${commandText(undoCommand)}`;
    });
  print(raises.length > 0 ? paragraphs(formatTable(COLUMNS, raises), ...undos) : 'No raises.');
}

export function logChange(
  store: Store,
  author: string,
  operation: Operation,
  subject: string,
): Promise<void> {
  return store.access.recordChange({ at: Date.now(), author, address: 'command line', operation, subject });
}

export async function keepRaise(store: Store, id: string, author: string): Promise<void> {
  const raise = await store.raises.markPermanent(id, author, Date.now());
  if (!raise) throw new UserError(`there is no raise ${id}; see \`tideline raises\``);
  await logChange(store, author, 'keepRaise', id);
  print(printable(`The raise on ${raise.topic} has ended. ${raise.summary}`));
}
