import { ConflictError, formatInstant, SECOND } from '@tideline/core';
import type { ClusterState } from '../types/current';

/** Three missed polls, and time for a slow one. A poll from the future means that a clock has stepped. */
export function isStale({ sampledAt, intervalMs, durationMs }: ClusterState, now: number): boolean {
  return Math.abs(now - sampledAt) > 3 * intervalMs + durationMs + 10 * SECOND;
}

export function staleMessage(cluster: ClusterState): string {
  return `No agent has polled this cluster since ${formatInstant(cluster.sampledAt)}.`;
}

/** For what people act on, which is not done from old figures. */
export function assertPolled(cluster: ClusterState, now: number, what: string): void {
  if (isStale(cluster, now)) throw new ConflictError(`${staleMessage(cluster)} ${what} needs a recent poll.`);
}
