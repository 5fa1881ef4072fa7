import {
  type AlertingConfig,
  type AlertSettings,
  type Channel,
  type Heartbeat,
  MINUTE,
  type Route,
  type Rule,
  SECOND,
  type Team,
  UserError,
} from '@tideline/core';
import { z } from 'zod';
import { commaList, duration, type ReadContext } from '../fields';
import { channelsSection, proxy, secretUrl } from './channels';
import { route } from './routes';
import { rulesSection } from './rules';
import { checkTeams, rulesOfTeam, type TeamEntry, teamsSection } from './teams';
import { alertsSection } from './timings';

function heartbeat(where: ReadContext): z.ZodType<Heartbeat> {
  return z
    .strictObject({ url: secretUrl(where), every: duration(SECOND).default(MINUTE), proxy: proxy(where) })
    .transform(({ every, ...rest }) => ({ ...rest, everyMs: every }));
}

interface AlertingFile {
  teams: TeamEntry[];
  rules: Rule[];
  alerts: AlertSettings;
  channels: Channel[];
  routes: Route[];
  fallbackChannels: string[] | null;
  heartbeat: Heartbeat | null;
}

export function alertingSections(where: ReadContext): {
  [Key in keyof AlertingFile]: z.ZodType<AlertingFile[Key]>;
} {
  return {
    teams: teamsSection(where),
    rules: rulesSection,
    alerts: alertsSection,
    channels: channelsSection(where),
    routes: z.array(route).default([]).describe('A channel that no route or team names gets every alert'),
    fallbackChannels: commaList(z.string())
      .nullable()
      .default(null)
      .describe('For a page that no route takes; the first pager by default, else the first channel'),
    heartbeat: heartbeat(where)
      .nullable()
      .default(null)
      .describe("A dead man's switch to call while polling works"),
  };
}

const FLAG_CHANNEL = 'webhook';

export function channelsOf({ channels, teams }: AlertingFile): Channel[] {
  return [...channels, ...teams.flatMap(({ ownChannels }) => ownChannels)];
}

export function checkAlerting(file: AlertingFile, context: z.RefinementCtx): void {
  checkTeams(file, context);
  const names = channelsOf(file).map(({ name }) => name);
  const check = (channels: readonly string[], path: (string | number)[]): void => {
    for (const name of channels.filter((channel) => !names.includes(channel))) {
      const message = `there is no channel "${name}"; the channels are: ${names.join(', ') || 'none'}`;
      context.addIssue({ code: 'custom', path, message });
    }
  };
  for (const [index, { channels }] of file.routes.entries()) check(channels, ['routes', index, 'channels']);
  for (const [index, { channels }] of file.teams.entries()) check(channels, ['teams', index, 'channels']);
  // The same file serves the commands that take no `--webhook`.
  check(file.fallbackChannels?.filter((name) => name !== FLAG_CHANNEL) ?? [], ['fallbackChannels']);
}

/** Only `[]` turns the fallback off, and a missing `--webhook` must not. */
function withoutFlagChannel(alerting: AlertingConfig): AlertingConfig {
  const { channels, fallbackChannels } = alerting;
  if (!fallbackChannels?.length) return alerting;
  const present = fallbackChannels.filter((name) => channels.some((channel) => channel.name === name));
  return { ...alerting, fallbackChannels: present.length > 0 ? present : null };
}

/** `--webhook` adds a channel that gets every alert. */
export function toAlerting(
  file: AlertingFile,
  webhookUrl: string | undefined,
): { teams: Team[]; rules: Rule[]; alerting: AlertingConfig } {
  const { alerts: settings, routes, fallbackChannels, heartbeat } = file;
  const teams = file.teams.map(({ ownChannels, rules, include, ...team }) => team);
  const rules = [...file.teams.flatMap(rulesOfTeam), ...file.rules];
  const channels = channelsOf(file);
  const alerting = { settings, channels, routes, fallbackChannels, heartbeat };
  if (webhookUrl === undefined) return { teams, rules, alerting: withoutFlagChannel(alerting) };
  if (channels.some(({ name }) => name === FLAG_CHANNEL)) {
    throw new UserError(
      `--webhook adds a channel named "${FLAG_CHANNEL}", but the config file has one; rename it`,
    );
  }
  const added: Channel = {
    name: FLAG_CHANNEL,
    type: 'webhook',
    url: webhookUrl,
    pager: false,
    proxy: null,
    secrets: [],
    headers: {},
  };
  return { teams, rules, alerting: { ...alerting, channels: [...channels, added] } };
}
