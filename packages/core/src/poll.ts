import { beginPoll } from './cluster/begin-poll';
import { adoptClockSkew, measureClockSkew, onAgentClock } from './cluster/clock-skew';
import { type ClusterMemory, knownGroups } from './cluster/cluster-memory';
import {
  followReaders,
  followSubscriptions,
  type ListedReaders,
  listReaders,
} from './cluster/follow-readers';
import { type CurrentTopic, followTopics } from './cluster/follow-topics';
import { followVolumes } from './cluster/follow-volumes';
import { knowsAllReaders, reviewTopic } from './cluster/review-topic';
import { refreshStaleCommits } from './cluster/stale-commits';
import { summarizeCluster, summarizeReaders } from './cluster/summary';
import { findUnguarded, noticeUnguarded } from './cluster/unguarded';
import { VolumeLoads } from './disk/assess-volumes';
import { PartitionLookups } from './log/lookups/partition-lookups';
import { lookUpInRounds } from './log/lookups/rounds';
import type { ClusterAssessment, TopicAssessment } from './model/assessment';
import type { News, Poll } from './model/poll';
import type { AssessmentPolicy } from './model/settings';
import type { ClusterSource } from './model/source';
import type { SubscriptionAssessment } from './model/subscription';
import { assessSubscription } from './reader/assess-subscription';
import { mayHavePurged } from './reader/losses/purges';
import { type SubscriptionView, searchTargets } from './reader/subscription-view';
import { followLogs } from './topic/follow-logs';
import { observeSizeLimit } from './topic/observed-limit';
import type { TopicView } from './topic/topic-view';

export interface PollClock {
  now(): number;
  /** The whole poll's time. What is not known by then is reported as unknown, or by its safe side. */
  timeoutMs: number;
}

interface FollowedTopic {
  topic: TopicView;
  subscriptions: SubscriptionView[];
  news: News[];
}

interface AssessedTopic {
  topic: TopicAssessment;
  subscriptions: SubscriptionAssessment[];
  news: News[];
}

// Each is a share of the time that is left. The rest is for the timestamp lookups, without which a first poll has no deadlines.
const OUTSIDE_SHARE = 0.3;
const READ_SHARE = 0.7;
const RECHECK_SHARE = 0.4;

/** What a source gives later than this serves the next poll. A single reading has none, and waits its share. */
const OUTSIDE_WAIT_MS = 800;

/** One poll, which moves the memory on. A cluster that is down gives an assessment too, with everything unknown. */
export async function pollCluster(
  source: ClusterSource,
  memory: ClusterMemory,
  policy: AssessmentPolicy,
  clock: PollClock,
): Promise<ClusterAssessment> {
  const now = (): number => clock.now();
  const endsAt = now() + clock.timeoutMs;
  const msLeft = (): number => Math.min(endsAt - now(), clock.timeoutMs);
  const timeFor = (share: number): number => Math.max(1, Math.ceil(msLeft() * share));

  // Read. Positions come before the ends of the logs, so that none can seem to lie beyond its end.
  const outsideMs = policy.once ? timeFor(OUTSIDE_SHARE) : Math.min(OUTSIDE_WAIT_MS, timeFor(OUTSIDE_SHARE));
  const readings = (await source.readOutside?.(outsideMs)) ?? [];
  const snapshot = await source.read({
    timeoutMs: timeFor(READ_SHARE),
    knownTopics: [...memory.topics.keys()],
    knownGroups: knownGroups(memory),
  });
  const timeoutMs = timeFor(RECHECK_SHARE);
  const [clockBehindMs] = await Promise.all([
    measureClockSkew(source, snapshot, memory, { now, timeoutMs, intervalMs: policy.intervalMs }),
    refreshStaleCommits(source, snapshot, timeoutMs),
  ]);
  adoptClockSkew(memory, clockBehindMs);
  const timestamps = onAgentClock(source, snapshot, clockBehindMs);

  // Follow: take what was read into the memory.
  const poll = beginPoll(memory, snapshot, readings, policy);
  const { followed, news } = follow(memory, poll);

  // Look up the timestamps that the deadlines need.
  const allowance = { budget: policy.forecast.probeBudget, cold: poll.cold, msLeft };
  await lookUpInRounds(timestamps, lookupsFor(followed, poll), allowance);

  // Assess.
  const volumes = new VolumeLoads(followVolumes(memory, poll), policy.forecast.peakSpanMs);
  const assessed = assess(followed, volumes, poll);

  const subscriptions = assessed.flatMap((each) => each.subscriptions);
  const allNews = [...news, ...assessed.flatMap((each) => each.news)];
  return {
    ...summarizeCluster(memory, poll),
    simulated: source.simulated,
    volumes: volumes.assess(),
    topics: assessed.map(({ topic }) => topic),
    groups: summarizeReaders(memory, subscriptions, poll),
    subscriptions,
    losses: allNews.flatMap((item) => ('loss' in item ? item.loss : [])),
    events: allNews.flatMap((item) => ('event' in item ? item.event : [])),
    notices: allNews.flatMap((item) => ('notice' in item ? item.notice : [])),
    limitChanges: allNews.flatMap((item) => ('limitChange' in item ? item.limitChange : [])),
  };
}

// The steps below are loops, not callbacks: V8 drops a callback's compiled code between polls, and compiles it anew.

function follow(memory: ClusterMemory, poll: Poll): { followed: FollowedTopic[]; news: News[] } {
  const { current, news: ofTopics } = followTopics(memory, poll);
  const readers = listReaders(memory, poll);
  const ofReaders = followReaders(memory, readers, current, poll);
  const followed: FollowedTopic[] = [];
  for (const topic of current.values()) followed.push(followTopic(memory, topic, readers, poll));
  memory.unguarded = findUnguarded(memory, poll);
  const ofUnguarded = followed.flatMap(({ topic }) =>
    noticeUnguarded(topic, memory.unguarded.get(topic.memory.topic), poll),
  );
  return {
    followed,
    news: [...ofTopics, ...ofReaders, ...followed.flatMap(({ news }) => news), ...ofUnguarded],
  };
}

function followTopic(
  { deletions }: ClusterMemory,
  { tracked, snapshot }: CurrentTopic,
  readers: ListedReaders,
  poll: Poll,
): FollowedTopic {
  const { topic, trims, news: ofLogs } = followLogs(tracked.memory, deletions, snapshot, poll);
  const { subscriptions, news } = followSubscriptions(tracked, topic, readers, poll);
  const mayBePurge = (partition: number, start: bigint): boolean =>
    subscriptions.some((one) => one.error !== null || mayHavePurged(one.memory.cursors[partition], start));
  observeSizeLimit(topic, trims, mayBePurge, poll);
  return { topic, subscriptions, news: [...ofLogs, ...news] };
}

function lookupsFor(followed: readonly FollowedTopic[], poll: Poll): PartitionLookups[] {
  const lookups: PartitionLookups[] = [];
  for (const { topic, subscriptions } of followed) {
    for (const view of topic.views)
      lookups.push(new PartitionLookups(view, searchTargets(view, subscriptions, poll)));
  }
  return lookups;
}

function assess(followed: readonly FollowedTopic[], volumes: VolumeLoads, poll: Poll): AssessedTopic[] {
  const allKnown = knowsAllReaders(poll);
  const assessed: AssessedTopic[] = [];
  for (const { topic, subscriptions: views } of followed) {
    const subscriptions: SubscriptionAssessment[] = [];
    const news: News[] = [];
    for (const view of views) {
      const reader = assessSubscription(view, poll);
      subscriptions.push(reader.subscription);
      news.push(...reader.news);
    }
    const review = reviewTopic(topic, { views, assessed: subscriptions, allKnown }, poll);
    volumes.add(topic);
    topic.releaseSchedules();
    assessed.push({ topic: review.topic, subscriptions, news: news.concat(review.news) });
  }
  return assessed;
}
