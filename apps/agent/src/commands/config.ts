import { configJsonSchema } from '@tideline/config';
import { type AlertingConfig, fallbackChannelsOf, UserError } from '@tideline/core';
import type { Command } from 'commander';
import { configOf, withSettings } from '../cli/settings';
import { print, printJson } from '../cli/terminal';

function describeFallback(alerting: AlertingConfig): string {
  const names = fallbackChannelsOf(alerting).map(({ name }) => name);
  if (names.length > 0) return `to ${names.join(', ')}`;
  return `nowhere: ${alerting.channels.length > 0 ? 'fallbackChannels is empty' : 'there is no channel'}`;
}

export function addConfigCommand(program: Command): void {
  const config = program.command('config').description('check a config file, or print its JSON Schema');

  const check = config
    .command('check')
    .description('check a config file and the secrets and client files that it names');
  withSettings(check, ['config', 'webhook']).action(async () => {
    const { file, clusters, alerting } = configOf(check);
    if (file === null) throw new UserError('name the file to check with --config FILE');
    const { checkLogins } = await import('@tideline/kafka');
    for (const cluster of clusters) await checkLogins(cluster);
    print(`${file} is valid. Clusters: ${clusters.map(({ name }) => name).join(', ') || 'none'}.`);
    print(`A page that no route takes goes ${describeFallback(alerting)}.`);
  });

  config
    .command('schema')
    .description("print the config file's JSON Schema")
    .action(() => printJson(configJsonSchema()));
}
