import { type Config, configJsonSchema, loadConfig, teamWarnings } from '@tideline/config';
import { fallbackChannelsOf, printable, UserError } from '@tideline/core';
import type { Command } from 'commander';
import { flagsOf, withSettings } from '../cli/settings';
import { print, printJson } from '../cli/terminal';

function describeFallback({ alerting, teams }: Config): string {
  const names = fallbackChannelsOf({ ...alerting, teams }).map(({ name }) => name);
  if (names.length > 0) return `to ${names.join(', ')}`;
  return `nowhere: ${alerting.channels.length > 0 ? 'fallbackChannels is empty' : 'there is no channel'}`;
}

export function addConfigCommand(program: Command): void {
  const config = program.command('config').description('check a config file, or print its JSON Schema');

  const check = config
    .command('check')
    .argument('[file]', 'the same as --config')
    .description('check a config file and the secrets and client files that it names');
  withSettings(check, ['config', 'webhook']).action(async (named: string | undefined) => {
    const flags = flagsOf(check);
    if (named !== undefined && flags.config !== undefined)
      throw new UserError('name one file to check, with --config or without');
    const checked = loadConfig(named === undefined ? flags : { ...flags, config: named });
    const { file, clusters, teams } = checked;
    if (file === null) throw new UserError('name the file to check with --config FILE');
    const { checkLogins } = await import('@tideline/kafka');
    for (const cluster of clusters) await checkLogins(cluster);
    print(`${file} is valid. Clusters: ${clusters.map(({ name }) => name).join(', ') || 'none'}.`);
    print(`A page that no route takes goes ${describeFallback(checked)}.`);
    if (teams.length > 0) print(`Teams: ${teams.map(({ name }) => name).join(', ')}.`);
    for (const warning of teamWarnings(checked)) print(`Warning: ${printable(warning)}`);
  });

  config
    .command('schema')
    .description("print the config file's JSON Schema")
    .action(() => printJson(configJsonSchema()));
}
