import type { Command } from 'commander';
import { withTeam } from '../alerting/commands/options';
import type { CheckOptions } from '../check/run-check';
import { CLUSTER_FLAGS, configOf, withSettings } from '../cli/settings';

export function addCheckCommand(program: Command): void {
  const check = program
    .command('check')
    .description('read the cluster once, and print who is at risk')
    .option('--json', 'print the report as JSON')
    .option('--cluster <NAME>', 'check only this cluster of the config')
    .addHelpText('after', '\nExit: 0 ok or recovering, 1 warning, 2 critical or lost, 3 unknown or failed.');
  withSettings(withTeam(check), [...CLUSTER_FLAGS, 'timeout', 'database']).action(
    async (options: CheckOptions) => {
      const config = configOf(check);
      const { runCheck } = await import('../check/run-check');
      process.exitCode = await runCheck(config, options);
    },
  );
}
