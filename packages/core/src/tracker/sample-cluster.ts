import type { ClusterAssessment } from '../model/assessment';
import type { AssessmentPolicy } from '../model/settings';
import type { ClusterSource } from '../model/source';
import { probeInRounds } from '../probing/probe-rounds';
import type { ClusterTracker } from './cluster-tracker';

export interface PollClock {
  now(): number;
  /** The whole poll's time. What is not known by then is reported as unknown, or by its safe side. */
  timeoutMs: number;
}

/** The rest is kept for the timestamp probes, without which a first poll has no deadlines. */
const READ_SHARE = 0.7;

/** One poll: read, probe, assess. A cluster that is down gives an assessment too, with everything unknown. */
export async function sampleCluster(
  source: ClusterSource,
  tracker: ClusterTracker,
  policy: AssessmentPolicy,
  clock: PollClock,
): Promise<ClusterAssessment> {
  const endsAt = clock.now() + clock.timeoutMs;
  const { knownTopics, knownGroups } = tracker;
  const snapshot = await source.read({
    timeoutMs: Math.ceil(clock.timeoutMs * READ_SHARE),
    knownTopics,
    knownGroups,
  });
  const observed = tracker.observe(snapshot, policy);
  await probeInRounds(source, observed.partitions, {
    budget: policy.forecast.probeBudget,
    cold: observed.poll.cold,
    msLeft: () => Math.min(endsAt - clock.now(), clock.timeoutMs),
  });
  return tracker.assess(observed, source.simulated);
}
