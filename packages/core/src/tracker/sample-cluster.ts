import type { ClusterAssessment } from '../model/assessment';
import type { AssessmentPolicy } from '../model/settings';
import type { ClusterSource } from '../model/source';
import type { Probe } from '../probing/partition-probes';
import { type ProbeAllowance, planProbes, probeInRounds } from '../probing/probe-rounds';
import { assessTopicOnce } from './assess-observed-topic';
import { onAgentClock } from './clock-skew';
import type { ClusterTracker } from './cluster-tracker';
import type { ObservedCluster } from './observe-cluster';
import { refreshStaleCommits } from './stale-commits';

export interface PollClock {
  now(): number;
  /** The whole poll's time. What is not known by then is reported as unknown, or by its safe side. */
  timeoutMs: number;
  /** Lets replies come in. With it, topics that need no probe are assessed while the brokers search. */
  nextTurn?(): Promise<void>;
}

/** The rest is kept for the timestamp probes, without which a first poll has no deadlines. */
const READ_SHARE = 0.7;
/** Of the time that is left then, for a second look at odd commits and at the clock. */
const RECHECK_SHARE = 0.4;
/** About half a millisecond's work, which is as long as a reply then waits. */
const PARTITIONS_PER_TURN = 64;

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
  const msLeft = (): number => Math.min(endsAt - clock.now(), clock.timeoutMs);
  const timeoutMs = Math.max(1, Math.ceil(msLeft() * RECHECK_SHARE));
  const [clockBehindMs] = await Promise.all([
    tracker.followClock(source, snapshot, {
      intervalMs: policy.intervalMs,
      timeoutMs,
      now: () => clock.now(),
    }),
    refreshStaleCommits(source, snapshot, timeoutMs),
  ]);
  const searches = onAgentClock(source, snapshot, clockBehindMs);
  const observed = tracker.observe(snapshot, policy);
  const allowance: ProbeAllowance = {
    budget: policy.forecast.probeBudget,
    cold: observed.poll.cold,
    msLeft,
  };
  const planned = planProbes(observed.partitions, allowance);
  await Promise.all([probeInRounds(searches, planned, allowance), assessUnprobed(observed, planned, clock)]);
  return tracker.assess(observed, source.simulated);
}

async function assessUnprobed(
  observed: ObservedCluster,
  planned: readonly Probe[],
  clock: PollClock,
): Promise<void> {
  const probed = new Set<string>();
  for (const { owner } of planned) probed.add(owner.view.topic);
  if (probed.size === 0) return;
  let leftInTurn = 0;
  for (const topic of observed.topics) {
    if (probed.has(topic.view.memory.topic)) continue;
    if (leftInTurn <= 0) {
      await clock.nextTurn?.();
      leftInTurn = PARTITIONS_PER_TURN;
    }
    assessTopicOnce(topic, observed);
    leftInTurn -= topic.view.partitions.length;
  }
}
