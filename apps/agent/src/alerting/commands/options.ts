import { userInfo } from 'node:os';
import type { Config } from '@tideline/config';
import {
  chooseTeam,
  describeUnknownTeam,
  formatInstant,
  type Matcher,
  type TeamChoice,
  UserError,
  unknownTeamIn,
} from '@tideline/core';
import type { Page, PageRequest, Store } from '@tideline/store';
import type { Command } from 'commander';
import { configOf, DATABASE_FLAGS, withSettings } from '../../cli/settings';
import { withStore } from '../../cli/with-store';

/** A subcommand that works on the agent's database. */
export function storeCommand(parent: Command, name: string, description: string): Command {
  return withSettings(parent.command(name).description(description), DATABASE_FLAGS);
}

export function withTeam(command: Command): Command {
  return command.option('--team <NAME>', "only this team's, or with `unowned` what no team owns");
}

export function inStore<Result>(
  command: Command,
  work: (store: Store, config: Config) => Promise<Result>,
): Promise<Result> {
  const config = configOf(command);
  return withStore(config, (store) => work(store, config));
}

/** For a command that has `withTeam`. */
export function listInStore<Result>(
  command: Command,
  list: (store: Store, team: TeamChoice | undefined, config: Config) => Promise<Result>,
): Promise<Result> {
  return inStore(command, (store, config) =>
    list(store, chooseTeam(config.teams, command.opts().team), config),
  );
}

export function withMatcher(command: Command): Command {
  return command
    .option('--cluster <PATTERN>', 'the clusters that it applies to; * is any run of characters')
    .option('--group <PATTERN>', 'the groups that it applies to')
    .option('--topic <PATTERN>', 'the topics that it applies to')
    .option('--team <PATTERN>', 'the teams whose readers it applies to, or `unowned`');
}

export type NameOptions = Partial<Record<'cluster' | 'group' | 'topic' | 'team', string>>;

export function matcherOf({ cluster, group, topic, team }: NameOptions, config: Config): Matcher {
  const unknown = unknownTeamIn({ team }, config);
  if (unknown !== undefined) throw new UserError(describeUnknownTeam(config.teams, unknown));
  return Object.fromEntries(
    Object.entries({ cluster, group, topic, team }).filter(([, pattern]) => pattern !== undefined),
  );
}

export function describeMatcher(patterns: object): string {
  return Object.entries(patterns)
    .flatMap(([field, pattern]) => (pattern === null ? [] : `${field}=${pattern}`))
    .join(' ');
}

export function withAuthor(command: Command): Command {
  return command.option('--author <NAME>', 'who decided; your login name by default');
}

export function authorOf({ author }: { author?: string }): string {
  try {
    return author || userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return 'command line';
  }
}

export function instantCell(at: number | null): string | null {
  return at === null ? null : formatInstant(at);
}

/** The store is loaded late, because every process loads the command table. */
export async function everyItem<Item>(read: (page: PageRequest) => Promise<Page<Item>>): Promise<Item[]> {
  return (await import('@tideline/store')).allPages(read);
}
