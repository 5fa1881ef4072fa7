import { type Command, Option } from 'commander';
import {
  durationArgument,
  retentionBytesArgument,
  retentionMsArgument,
  speedArgument,
} from '../advice/arguments';
import type { PlanOptions } from '../advice/plan/answer-plan';
import type { RetentionOptions, StopOptions } from '../advice/what-if';
import { configOf, DATABASE_FLAGS, withSettings } from '../cli/settings';
import { withStore } from '../cli/with-store';

const RETENTION_EXITS = '\nExit: 0 safe, 1 a group is at risk, 2 a group loses data, 3 unknown or failed.';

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
    .addHelpText('after', RETENTION_EXITS);
  withSettings(retention, DATABASE_FLAGS).action(async (options: RetentionOptions) => {
    const { answerRetention } = await import('../advice/what-if');
    const config = configOf(retention);
    process.exitCode = await withStore(config, (store) => answerRetention(store, config, options));
  });
}

function addPlanQuestion(whatIf: Command): void {
  const plan = whatIf
    .command('plan')
    .description('whom would a Terraform plan or a KafkaTopic manifest hurt?')
    .argument(
      '<PATH>',
      'the output of `terraform show -json PLANFILE`, or a file or folder of KafkaTopic YAML',
    )
    .addOption(new Option('--url <URL>', 'ask a running Tideline, not its database').env('TIDELINE_URL'))
    .addOption(new Option('--token <TOKEN>', "a viewer's API token").env('TIDELINE_TOKEN'))
    .option('--cluster <NAME>', 'needed when there are several')
    .option('--json', 'print JSON')
    .addHelpText('after', RETENTION_EXITS);
  withSettings(plan, DATABASE_FLAGS).action(async (path: string, options: PlanOptions) => {
    const { answerPlan } = await import('../advice/plan/answer-plan');
    process.exitCode = await answerPlan(path, options, () => configOf(plan));
  });
}

export function addWhatIfCommand(program: Command): void {
  const whatIf = program
    .command('what-if')
    .description('ask about a planned stop, a new retention, or a change to topics as code');
  addStopQuestion(whatIf);
  addRetentionQuestion(whatIf);
  addPlanQuestion(whatIf);
}
