import { type Command, Option } from 'commander';
import { limitMemory } from '../cli/limit-memory';
import { ALL_FLAGS, configOf, withSettings } from '../cli/settings';

export function addWebCommand(program: Command): void {
  const web = program
    .command('web')
    .description("serve the dashboard and the API from an agent's database")
    .addOption(
      new Option('--for-demo', "await none of the config's clusters, and know the demo's teams").hideHelp(),
    );
  // It takes the agent's flags too, so that one set of arguments serves both.
  withSettings(web, ALL_FLAGS).action(async ({ forDemo = false }: { forDemo?: boolean }) => {
    limitMemory();
    const { runWeb } = await import('../serve/run-web');
    if (!forDemo) return runWeb(() => configOf(web));
    const { withDemoTeams } = await import('../demo/with-demo-teams');
    await runWeb(() => ({ ...withDemoTeams(configOf(web)), clusters: [] }));
  });
}
