import type { SubscriptionAssessment } from '@tideline/core';

type Added = Pick<SubscriptionAssessment, 'standing' | 'doubt' | 'sizeLimitObserved'>;

/** Adds what a subscription saved in format 1 lacks, until its cluster's next poll replaces it. */
export function upgradeSubscription<Saved extends Added & { dormant: boolean }>(saved: Saved): Saved {
  const added: Added = {
    standing: saved.dormant ? 'dormant' : 'alive',
    doubt: null,
    sizeLimitObserved: false,
  };
  return { ...added, ...saved };
}

export function upgradeWithPartitions(saved: SubscriptionAssessment): SubscriptionAssessment {
  if (saved.standing !== undefined) return saved;
  const partitions = saved.partitions.map((partition) => ({ ...partition, mayBeMarkers: false }));
  return { ...upgradeSubscription(saved), partitions };
}
