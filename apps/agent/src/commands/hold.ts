import type { Command } from 'commander';
import { durationArgument } from '../advice/arguments';
import type { HoldOptions } from '../advice/holds';
import type { ListOptions } from '../advice/raises';
import { authorOf, inStore, listInStore, storeCommand, withAuthor } from '../alerting/commands/options';
import { configOf, DATABASE_FLAGS, withSettings } from '../cli/settings';
import { withStore } from '../cli/with-store';
import { listCommand } from './raises';

export function addHoldCommand(program: Command): void {
  const hold = program
    .command('hold')
    .description("have the agent raise a topic's retention for a group, if its config allows")
    .addHelpText('after', '\nFor example: tideline hold --group billing --topic orders --buy 24h');

  const add = hold
    .command('add', { isDefault: true })
    .description('ask for a hold, and wait for the outcome; the default')
    .requiredOption('--group <NAME>', 'the consumer group')
    .option('--topic <NAME>', 'needed when it reads several')
    .option('--buy <DURATION>', 'the time to buy (default: forecast.remedyBuys, 1d)', durationArgument)
    .option('--cluster <NAME>', 'needed when there are several')
    .option('--json', 'print JSON');
  withSettings(withAuthor(add), DATABASE_FLAGS).action(async (options: HoldOptions) => {
    const { addHold } = await import('../advice/holds');
    const config = configOf(add);
    const asked = { author: authorOf(options), buysMs: options.buy ?? config.forecast.remedyBuysMs };
    await withStore(config, (store) => addHold(store, options, asked));
  });

  const list = listCommand(hold, 'list the holds that stand', false);
  list.action(async (options: ListOptions) => {
    const { printHolds } = await import('../advice/holds');
    await listInStore(list, (store, team) => printHolds(store, { ...options, team }));
  });

  const release = withAuthor(storeCommand(hold, 'release', 'put the limits back, if every reader is safe'))
    .argument('<ID>', 'from `tideline hold list`')
    .option('--json', 'print JSON');
  release.action(async (id: string, options: { author?: string; json?: boolean }) => {
    const { releaseHold } = await import('../advice/holds');
    await inStore(release, (store) => releaseHold(store, id, authorOf(options), options.json));
  });
}
