import type { ApiLoss } from '@tideline/api';
import { SECOND } from '@tideline/core';
import { expect } from 'vitest';
import type { Installation, Page } from './installation';

/** The lab's broker checks retention every second, and may be slow to get to it. */
export const DELETION_MS = 5 * SECOND;

/** Waits for the poll that follows the deletion, and gives the page that came before it. */
export async function expectPageBefore(
  tideline: Installation,
  group: string,
  expiresAt: number,
): Promise<Page> {
  await tideline.pollAfter(expiresAt + DELETION_MS);
  const [page] = tideline.pages(group);
  if (!page) throw new Error(`Nobody was paged for ${group}`);
  console.info(`${group} was paged ${Math.round((expiresAt - page.at) / SECOND)} s before its loss`);
  expect(page.at).toBeLessThan(expiresAt);
  return page;
}

/** Such as `1: 20-65 certain`. */
export function describeLosses(losses: readonly ApiLoss[]): string[] {
  return losses.map(({ partition, from, to, certainty }) => `${partition}: ${from}-${to} ${certainty}`);
}

export async function expectLosses(tideline: Installation, group: string, losses: string[]): Promise<void> {
  expect(describeLosses(await tideline.losses({ group }))).toEqual(losses);
}

export function expectNothingSent(tideline: Installation, group: string): void {
  expect(tideline.sent((alert) => alert.group === group)).toEqual([]);
  expect(tideline.pages(group)).toEqual([]);
}
