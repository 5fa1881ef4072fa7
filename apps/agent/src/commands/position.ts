import { type Command, Option } from 'commander';
import {
  authorOf,
  inStore,
  listInStore,
  storeCommand,
  withAuthor,
  withTeam,
} from '../alerting/commands/options';
import { configOf } from '../cli/settings';
import type { SetOptions } from '../pushed/set-positions';
import type { ListOptions, RemoveOptions } from '../pushed/stored-positions';

export function addPositionCommand(program: Command): void {
  const position = program
    .command('position')
    .description('guard a job that keeps its offsets outside Kafka');

  const set = storeCommand(position, 'set', 'say how far a reader has read')
    .requiredOption('--reader <NAME>', 'a name that no consumer group has')
    .option('--topic <NAME>', 'with --partition and --offset, one position')
    .option('--partition <N>', 'its partition')
    .option('--offset <N>', 'the next offset to read')
    .addOption(
      new Option('--from-file <FILE>', 'lines of TOPIC,PARTITION,OFFSET; - is standard input').conflicts([
        'topic',
        'partition',
        'offset',
      ]),
    )
    .addOption(new Option('--url <URL>', 'tell a running Tideline, not its database').env('TIDELINE_URL'))
    .addOption(new Option('--token <TOKEN>', "a pusher's API token").env('TIDELINE_TOKEN'))
    .option('--cluster <NAME>', 'needed when there are several')
    .option('--json', 'print JSON');
  set.action(async (options: SetOptions) => {
    const { setPositions } = await import('../pushed/set-positions');
    await setPositions(options, () => configOf(set));
  });

  const list = withTeam(storeCommand(position, 'list', 'list the pushed positions'))
    .option('--reader <NAME>', 'only this reader')
    .option('--topic <NAME>', 'only this topic')
    .option('--cluster <NAME>', 'only this cluster')
    .option('--json', 'print JSON');
  list.action(async (options: ListOptions) => {
    const { printPositions } = await import('../pushed/stored-positions');
    await listInStore(list, (store, team) => printPositions(store, { ...options, team }));
  });

  const remove = withAuthor(storeCommand(position, 'remove', "delete a reader's positions, and retire it"))
    .requiredOption('--reader <NAME>', 'the pushed reader')
    .option('--topic <NAME>', 'only on this topic')
    .option('--cluster <NAME>', 'needed when there are several');
  remove.action(async (options: RemoveOptions) => {
    const { removePositions } = await import('../pushed/stored-positions');
    await inStore(remove, (store) => removePositions(store, options, authorOf(options)));
  });
}
