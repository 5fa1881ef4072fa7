import { localUrl } from '@tideline/config';
import type { Command } from 'commander';
import { configOf, withSettings } from '../cli/settings';
import { printJson } from '../cli/terminal';

export function addGrafanaCommand(program: Command): void {
  const grafana = program
    .command('grafana')
    .description('print a Grafana dashboard whose links lead to this Tideline');
  withSettings(grafana, ['config', 'public-url']).action(async () => {
    const { publicUrl, listen } = configOf(grafana);
    const { grafanaDashboard } = await import('../grafana/dashboard');
    printJson(grafanaDashboard(publicUrl ?? localUrl(listen)));
  });
}
