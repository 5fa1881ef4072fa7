import { type Command, Option } from 'commander';
import { limitMemory } from '../cli/limit-memory';
import { ALL_FLAGS, configOf, withSettings } from '../cli/settings';

export function addAgentCommand(program: Command): void {
  const agent = program
    .command('agent')
    .description('poll and alert, without the dashboard; serves /healthz, /readyz and /metrics')
    .addOption(new Option('--beside-web', 'leave --listen to the dashboard').hideHelp());
  withSettings(agent, ALL_FLAGS).action(async ({ besideWeb = false }: { besideWeb?: boolean }) => {
    limitMemory();
    const { runAgent } = await import('../serve/run-agent');
    await runAgent(() => configOf(agent), besideWeb);
  });
}
