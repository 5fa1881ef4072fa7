import type { ApiSubscriptionPartition } from '@tideline/api';

/** A commit that could not be read is null too, but then so is the lag. */
export function hasNoCommit({ committed, lag }: ApiSubscriptionPartition): boolean {
  return committed === null && lag !== null;
}
