import type { Command } from 'commander';
import type { ListOptions } from '../advice/raises';
import {
  authorOf,
  inStore,
  listInStore,
  storeCommand,
  withAuthor,
  withTeam,
} from '../alerting/commands/options';
import { DATABASE_FLAGS, withSettings } from '../cli/settings';

export function listCommand(parent: Command, description: string, isDefault: boolean): Command {
  const list = parent
    .command('list', { isDefault })
    .description(description)
    .option('--cluster <NAME>', 'only this cluster')
    .option('--topic <NAME>', 'only this topic')
    .option('--all', 'include those that have ended')
    .option('--json', 'print JSON');
  return withSettings(withTeam(list), DATABASE_FLAGS);
}

export function addRaisesCommand(program: Command): void {
  const raises = program
    .command('raises')
    .description('list the limits that went up for a reader at risk, and their undo');

  const list = listCommand(raises, 'list the raises that stand; the default', true);
  list.action(async (options: ListOptions) => {
    const { printRaises } = await import('../advice/raises');
    await listInStore(list, (store, team) => printRaises(store, { ...options, team }));
  });

  const keep = withAuthor(storeCommand(raises, 'keep', 'mark a raise as permanent')).argument(
    '<ID>',
    'from `tideline raises`',
  );
  keep.action(async (id: string, options: { author?: string }) => {
    const { keepRaise } = await import('../advice/raises');
    await inStore(keep, (store) => keepRaise(store, id, authorOf(options)));
  });
}
