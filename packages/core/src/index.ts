export { compareDiskCosts } from './advice/disk-cost';
export type { HoldStep } from './advice/holds/hold-turn';
export { newHold, whyNoHold } from './advice/holds/new-hold';
export { afterSend } from './advice/holds/reconcile';
export {
  mayHideGroups,
  notCheckedClause,
  notCheckedIn,
  readersNotChecked,
  type UnguardedReaders,
  unguardedReaders,
} from './advice/not-checked';
export { type Prevention, prevent } from './advice/prevent';
export { keptSummary } from './advice/raises/follow-raise';
export { remedyFor } from './advice/remedy';
export { safeRetentionCut } from './advice/retention-cut';
export * from './advice/review';
export { summarizeSubscription } from './advice/summary';
export { whatIfRetention, worstVerdict } from './advice/what-if-retention';
export { whatIfStopped } from './advice/what-if-stopped';
export * from './alerts';
export {
  type ClusterFacts,
  type ClusterMemory,
  emptyClusterMemory,
  noteNamedReaders,
} from './cluster/cluster-memory';
export { narrowToTeam } from './cluster/narrow-to-team';
export * from './cluster/pieces';
export { leastKnown, mostKnown, sumIfAllKnown, sumKnown } from './math/aggregate';
export * from './math/group-by';
export * from './math/hashes';
export { oncePer } from './math/memoize';
export * from './model/advice';
export * from './model/assessment';
export * from './model/cause';
export * from './model/event';
export * from './model/labels';
export * from './model/loss';
export * from './model/raise';
export * from './model/reader';
export * from './model/reader-settings';
export * from './model/settings';
export * from './model/snapshot';
export * from './model/source';
export * from './model/subscription';
export * from './model/team';
export * from './model/team-reach';
export { type PollClock, pollCluster } from './poll';
export { isStandingStill } from './reader/cursor';
export { linesFor } from './reader/lines';
export { commitsCsv } from './reader/losses/commits-csv';
export { compareByTimeLeft, URGENCIES, type Urgency, urgencyOf, worstStatus } from './reader/ranking';
export type { SubscriptionMemory } from './reader/subscription-memory';
export { termsFor } from './reader/terms';
export * from './text/address';
export * from './text/bytes';
export * from './text/count';
export * from './text/deadline';
export * from './text/duration';
export * from './text/instant';
export * from './text/pattern';
export * from './text/printable';
export * from './text/read-speed';
export * from './text/retention';
export * from './text/shell';
export * from './topic/limit-settings';
export type { TopicMemory } from './topic/topic-memory';
export * from './user-error';
