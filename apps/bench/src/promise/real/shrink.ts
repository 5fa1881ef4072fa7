import { SECOND } from '@tideline/core';

/** Every duration of a plan and of Tideline's config is divided by this, and every rate multiplied. */
export const SHRINK = 15;

export function shrunk(ms: number): number {
  return Math.round(ms / SHRINK);
}

export const POLL_MS = shrunk(30 * SECOND);
