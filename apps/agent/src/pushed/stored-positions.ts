import { presentPushedPosition } from '@tideline/api';
import { formatCount, formatInstant, shortName, type TeamChoice } from '@tideline/core';
import type { PushedFilter, PushedPosition, Store } from '@tideline/store';
import { type Column, formatTable, print, printJson } from '../cli/terminal';

export type ListOptions = PushedFilter & { team?: TeamChoice | undefined; json?: boolean };
export type RemoveOptions = PushedFilter & { reader: string; author?: string };

const COLUMNS: Column<PushedPosition>[] = [
  { title: 'CLUSTER', cell: ({ cluster }) => cluster },
  { title: 'READER', cell: ({ reader }) => reader },
  { title: 'TOPIC', cell: ({ topic }) => topic },
  { title: 'PARTITION', cell: ({ partition }) => String(partition) },
  { title: 'OFFSET', cell: ({ offset }) => String(offset) },
  { title: 'PUSHED', cell: ({ pushedAt }) => formatInstant(pushedAt) },
];

export async function printPositions(store: Store, options: ListOptions): Promise<void> {
  const positions = await store.pushed.list(options);
  if (options.json) printJson({ positions: positions.map(presentPushedPosition) });
  else print(positions.length > 0 ? formatTable(COLUMNS, positions) : 'No pushed positions.');
}

export async function removePositions(store: Store, options: RemoveOptions, author: string): Promise<void> {
  const removed = await store.pushed.remove({ ...options, author }, Date.now());
  print(
    `Removed ${formatCount(removed.length, 'position')} of ${shortName(options.reader)}, from the next poll. Its history and losses stay.`,
  );
}
