import { isStandingStill, type SubscriptionMemory } from '@tideline/core';

/** Release 0.1.0 wrote format 2. This works out what it did not keep, where a default would be wrong. */
export function completeFormat2(memory: SubscriptionMemory, partitionCount: number): void {
  // Whether it appeared later was not kept, so it gets the benefit of the doubt unless it is losing data.
  if (memory.openLoss && !memory.openLoss.markersOnly) memory.unproven = 'dormant';
  // The list ended at the last commit, and the rest would pass for added partitions.
  while (memory.cursors.length < partitionCount) memory.cursors.push(null);
  for (const cursor of memory.cursors) {
    if (!cursor?.previous) continue;
    const { commit, start, end, activity } = cursor.previous;
    if (commit < start) cursor.overtakenAt = cursor.firstSeenAt;
    if (commit < end) cursor.owesSince = cursor.progress.waitingSince;
    cursor.previous.troubled =
      commit < end &&
      (cursor.alarm.held !== null ||
        commit < start ||
        isStandingStill(activity) ||
        activity === 'falling-behind');
  }
}
