import { setTimeout as sleep } from 'node:timers/promises';
import { type Reading, stepLimit } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { FORBIDDEN_GROUP, type LocatedGroup, locateGroups, unreadGroup } from './group-list';

/** A coordinator that has just taken over is still loading its groups. */
const HANDOVER_PAUSE_MS = 100;
/** With less, brokers that are well would time out and be taken for failed. */
const LEAST_TIME_MS = 600;

/**
 * Finds the true coordinator of each group whose commits a working broker refused, and gives those to ask again.
 * The broker that listed a group may have lost it since.
 */
export async function relocateRefused(
  reading: Reading,
  located: readonly LocatedGroup[],
  limit: TimeLimit,
): Promise<LocatedGroup[]> {
  const refused = located.filter(
    ({ group, coordinator }) =>
      group.commits === null && group.error !== FORBIDDEN_GROUP && coordinator?.error === null,
  );
  if (refused.length === 0 || limit.remainingMs < LEAST_TIME_MS) return [];
  await sleep(HANDOVER_PAUSE_MS);
  // Copies, so that a group which nobody owns up to keeps its first error.
  const copies = refused.map(({ group }) => unreadGroup(group.id, group.type));
  const found = await locateGroups(reading, copies, stepLimit(reading, limit, 0.5));
  const coordinators = new Map(found.map(({ group, coordinator }) => [group.id, coordinator]));
  for (const entry of refused) entry.coordinator = coordinators.get(entry.group.id) ?? entry.coordinator;
  return refused.filter(({ group }) => coordinators.get(group.id));
}
