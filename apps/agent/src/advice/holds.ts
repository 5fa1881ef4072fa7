import { setTimeout as sleep } from 'node:timers/promises';
import { presentHold } from '@tideline/api';
import type { Hold } from '@tideline/core';
import { formatInstant, printable, SECOND, UserError } from '@tideline/core';
import type { Store } from '@tideline/store';
import { allPages } from '@tideline/store';
import type { Column } from '../cli/terminal';
import { formatTable, known, print, printJson } from '../cli/terminal';
import type { ListOptions } from './raises';
import { filterOf, logChange } from './raises';
import type { GroupOptions } from './stored';
import { chooseCluster, storedGroup } from './stored';

export interface HoldOptions extends GroupOptions {
  buy?: number;
  author?: string;
  json?: boolean;
}

const LOOK_EVERY_MS = 250;

const COLUMNS: Column<Hold>[] = [
  { title: 'ID', cell: ({ id }) => id },
  { title: 'CLUSTER', cell: ({ cluster }) => cluster },
  { title: 'TOPIC', cell: ({ topic }) => topic },
  { title: 'STATE', cell: ({ state }) => state },
  { title: 'BY', cell: ({ asked }) => asked?.author ?? 'automatic' },
  { title: 'CAN LAST UNTIL', cell: ({ lastsUntil }) => known(lastsUntil, formatInstant) },
  { title: 'LATEST STEP', cell: ({ summary }) => summary },
];

export async function printHolds(store: Store, options: ListOptions): Promise<void> {
  const holds = await allPages((page) => store.raises.holds({ ...filterOf(options), ...page }));
  if (options.json) printJson({ holds: holds.map(presentHold) });
  else print(holds.length > 0 ? formatTable(COLUMNS, holds) : 'No holds.');
}

/** The agent acts at its next poll, and sees the outcome at the one after. */
async function outcomeOf(store: Store, asked: Hold, isSettled: (hold: Hold) => boolean): Promise<Hold> {
  const { intervalMs, durationMs } = chooseCluster(await store.current.clusters(), asked.cluster);
  const givesUpAt = Date.now() + 3 * (intervalMs + durationMs) + 20 * SECOND;
  while (Date.now() < givesUpAt) {
    const hold = await store.raises.hold(asked.id);
    if (hold && isSettled(hold)) return hold;
    await sleep(LOOK_EVERY_MS);
  }
  throw new UserError(`the agent has not acted on hold ${asked.id} yet; see \`tideline hold list\``);
}

function report(hold: Hold, succeeded: boolean, json: boolean | undefined): void {
  if (json) printJson({ hold: presentHold(hold) });
  if (!succeeded) throw new UserError(hold.summary);
  if (!json) print(printable(`Hold ${hold.id}: ${hold.summary}`));
}

export async function addHold(
  store: Store,
  options: HoldOptions,
  asked: NonNullable<Hold['asked']>,
): Promise<void> {
  const { cluster, subscriptions } = await storedGroup(store, options);
  const [only, another] = subscriptions;
  if (!only || another)
    throw new UserError(
      `choose a topic with --topic: ${subscriptions.map(({ topic }) => topic.topic).join(', ')}`,
    );
  const request = await store.raises.requestHold({ ...only, cluster, group: null }, asked, Date.now());
  await logChange(store, asked.author, 'addHold', request.id);
  const hold = await outcomeOf(store, request, ({ state }) => state !== 'requested');
  report(hold, hold.state === 'active' && hold.obstacle === null, options.json);
}

export async function releaseHold(
  store: Store,
  id: string,
  author: string,
  json: boolean | undefined,
): Promise<void> {
  const asked = await store.raises.askRelease(id, author);
  if (!asked) throw new UserError(`there is no hold ${id}; see \`tideline hold list\``);
  await logChange(store, author, 'releaseHold', id);
  const hold = await outcomeOf(
    store,
    asked,
    ({ state, summary }) => state !== asked.state || summary !== asked.summary,
  );
  report(hold, hold.endedAt !== null, json);
}
