import { userInfo } from 'node:os';
import { formatInstant, type Matcher } from '@tideline/core';
import type { Page, PageRequest, Store } from '@tideline/store';
import type { Command } from 'commander';
import { configOf, DATABASE_FLAGS, withSettings } from '../../cli/settings';
import { withStore } from '../../cli/with-store';

/** A subcommand that works on the agent's database. */
export function storeCommand(parent: Command, name: string, description: string): Command {
  return withSettings(parent.command(name).description(description), DATABASE_FLAGS);
}

export function inStore<Result>(command: Command, work: (store: Store) => Promise<Result>): Promise<Result> {
  return withStore(configOf(command), work);
}

export function withMatcher(command: Command): Command {
  return command
    .option('--cluster <PATTERN>', 'the clusters that it applies to; * is any run of characters')
    .option('--group <PATTERN>', 'the groups that it applies to')
    .option('--topic <PATTERN>', 'the topics that it applies to');
}

export type NameOptions = Partial<Record<'cluster' | 'group' | 'topic', string>>;

export function matcherOf({ cluster, group, topic }: NameOptions): Matcher {
  return Object.fromEntries(
    Object.entries({ cluster, group, topic }).filter(([, pattern]) => pattern !== undefined),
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
