import { type Command, Option } from 'commander';
import {
  durationArgument,
  retentionBytesArgument,
  retentionMsArgument,
  speedArgument,
} from '../advice/arguments';
import type { RetentionOptions, StopOptions } from '../advice/what-if';
import { configOf, DATABASE_FLAGS, withSettings } from '../cli/settings';
import { withStore } from '../cli/with-store';

function addStopQuestion(whatIf: Command): void {
  const stop = whatIf
    .command('stop')
    .description('can a group stop for a while without losing data?')
    .requiredOption('--group <NAME>', 'the consumer group')
    .option('--topic <NAME>', 'only this topic')
    .option('--from <TIME>', 'when it stops: "Friday 18:00", "2026-03-06 18:00" or now+2h', 'now')
    .option('--to <TIME>', 'when it returns')
    .addOption(
      new Option('--for <DURATION>', 'how long it stops').argParser(durationArgument).conflicts('to'),
    )
    .option('--read-speed <N>', 'how many times the write rate it reads afterwards', speedArgument)
    .option('--cluster <NAME>', 'needed when there are several')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExit: 0 safe, 2 unsafe, 3 unknown or failed.');
  withSettings(stop, DATABASE_FLAGS).action(async (options: StopOptions) => {
    const { answerStop } = await import('../advice/what-if');
    process.exitCode = await withStore(configOf(stop), (store) => answerStop(store, options));
  });
}

function addRetentionQuestion(whatIf: Command): void {
  const retention = whatIf
    .command('retention')
    .description('who loses data, and how many bytes are saved, if retention changes?')
    .requiredOption('--topic <NAME>', 'the topic')
    .option('--retention-ms <DURATION>', 'such as 3d, or unlimited', retentionMsArgument)
    .option(
      '--retention-bytes <SIZE>',
      'for each partition, such as 50GiB, or unlimited',
      retentionBytesArgument,
    )
    .option('--cluster <NAME>', 'needed when there are several')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExit: 0 safe, 1 a group is at risk, 2 a group loses data, 3 unknown or failed.');
  withSettings(retention, DATABASE_FLAGS).action(async (options: RetentionOptions) => {
    const { answerRetention } = await import('../advice/what-if');
    const config = configOf(retention);
    process.exitCode = await withStore(config, (store) => answerRetention(store, config.rules, options));
  });
}

export function addWhatIfCommand(program: Command): void {
  const whatIf = program.command('what-if').description('ask about a planned stop or a new retention');
  addStopQuestion(whatIf);
  addRetentionQuestion(whatIf);
}
