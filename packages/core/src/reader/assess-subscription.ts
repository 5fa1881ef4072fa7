import { segmentMapOf } from '../log/segments/segment-map';
import { eventAt, type News, type Poll } from '../model/poll';
import type {
  Activity,
  Status,
  SubscriptionAssessment,
  SubscriptionPartitionAssessment,
} from '../model/subscription';
import { readPosition } from './assess-cursor';
import { assessPartition, type PartitionFinding, rememberLooks } from './assess-partition';
import { findCause } from './cause/find-cause';
import { followWrites } from './cause/writes';
import { commitExpiryOf } from './commit-expiry';
import { isStandingStill } from './cursor';
import { followDebt, owedPartitions } from './debt';
import { linesFor } from './lines';
import type { FoundLoss } from './losses/detect';
import { closeIncident, copyIncident, fileLosses } from './losses/incident';
import { compareByTimeLeft, worstStatus } from './ranking';
import { showStall } from './show-stall';
import {
  followWorstLagAge,
  isFirstSight,
  isRetired,
  type SubscriptionMemory,
  standingOf,
} from './subscription-memory';
import type { SubscriptionView } from './subscription-view';
import { nearestDeadline, totalExposure } from './totals';

/** The others get an outline, or maps would be most of what a poll saves. */
const FULLY_MAPPED_PARTITIONS = 3;

/** Once its lookups are answered. It moves the subscription's memory on, so it runs once in a poll. */
export function assessSubscription(
  view: SubscriptionView,
  poll: Poll,
): { subscription: SubscriptionAssessment; news: News[] } {
  const { memory, topic, membership, rule } = view;
  const findings: PartitionFinding[] = [];
  for (const partition of topic.partitions.keys()) findings.push(assessPartition(view, partition, poll));
  const partitions = findings.map(({ assessed }) => assessed);
  const exposure = totalExposure(partitions);
  const risk = riskOf(findings);

  if (memory.unproven === 'idle' && exposure.status === 'lost' && isFirstSight(memory))
    memory.unproven = 'dormant';
  const losses = findings.flatMap((finding) => finding.losses);
  const news = [
    ...followLosses(memory, losses, exposure.status, poll),
    ...followActivity(memory, exposure.activity, poll.now),
  ];
  const owed = view.stale ? [] : owedPartitions(view, partitions, poll);
  const { debt, stalledSince } = followDebt(view, owed, poll);
  const isWhole = partitions.every(({ writeRecordsPerSecond }) => writeRecordsPerSecond !== null);
  const written = isWhole ? exposure.writeRecordsPerSecond : null;
  memory.writes = followWrites(memory.writes, written, exposure.activity === 'falling-behind', poll);
  const cause = findCause(view, { exposure, partitions, owed, debt }, poll);
  rememberLooks(view, partitions, poll);
  if (debt && stalledSince !== null) {
    showStall(view, owed, debt, poll);
    Object.assign(exposure, totalExposure(partitions));
  }
  drawSegmentMaps(view, partitions);

  const nearest = nearestDeadline(partitions);
  const lines = nearest ? linesFor(rule, nearest.windowMs ?? Infinity) : null;
  const standing = standingOf(memory);
  const own = {
    group: memory.group,
    topic: memory.topic,
    topicId: memory.topicId,
    readerType: memory.readerType,
    staleSince: memory.outside?.staleSince ?? null,
    firstSeenAt: memory.firstSeenAt,
    lastProgressAt: memory.lastProgressAt,
    worstLagAgeMs: followWorstLagAge(memory, exposure.lagAgeMs, poll),
    members: view.error ? null : (membership?.count ?? null),
    standing,
    dormant: standing === 'dormant',
    retired: isRetired(memory, poll.policy),
    risk,
    doubt: risk === 'warning' ? doubtOf(findings) : null,
    cause,
    debt,
    stalledSince,
    labels: view.labels,
    rule: {
      name: rule.name,
      runbookUrl: rule.runbookUrl,
      pageDormant: rule.pageDormant,
      stalledForMs: rule.stalledForMs,
      maxLagAgeMs: rule.maxLagAgeMs,
      pageStalled: rule.pageStalled,
      pageLagAge: rule.pageLagAge,
      warningMs: lines && Math.floor(lines.warningMs),
      criticalMs: lines && Math.floor(lines.criticalMs),
    },
    partitionsCovered: partitions.filter((partition) => partition.lag !== null).length,
    sizeLimitChecked: topic.sizeLimitChecked,
    sizeLimitObserved: topic.sizeLimitObserved,
    commitExpiry: commitExpiryOf(view, exposure.activity, poll.commitRetention),
    commitsGoneAt: memory.commitsGoneAt,
    lossId: memory.openLoss?.id ?? null,
    lossCertainty: memory.openLoss?.certainty ?? null,
    partitions,
  };
  // The larger one takes the smaller: the other way round, or a spread, adds a tenth to a poll.
  return { subscription: Object.assign(own, exposure), news };
}

function riskOf(findings: readonly PartitionFinding[]): SubscriptionAssessment['risk'] {
  const worst = worstStatus(findings.map(({ risk }) => risk));
  return worst === 'lost' || findings.every(({ assessed }) => assessed.status === 'unknown')
    ? 'unknown'
    : worst;
}

function doubtOf(findings: readonly PartitionFinding[]): SubscriptionAssessment['doubt'] {
  const doubts = findings.filter(({ risk }) => risk === 'warning').map(({ doubt }) => doubt);
  return doubts.includes(null) ? null : (doubts[0] ?? null);
}

/** An incident stays open while the group is in danger, so that a slow reader's repeated losses are one. */
function followLosses(
  memory: SubscriptionMemory,
  found: readonly FoundLoss[],
  status: Status,
  poll: Poll,
): News[] {
  const grew = fileLosses(memory, found, { cluster: poll.policy.cluster.name, now: poll.now });
  // A loss from before Tideline's time ends as soon as it can, so that it does not swallow the next.
  const safe = memory.openLoss?.atFirstSight
    ? status !== 'lost' && status !== 'unknown'
    : status === 'ok' || status === 'recovering';
  const stillMarked = found.some((loss) => loss.markers !== null && !loss.isJump);
  const changed = safe && !stillMarked ? closeIncident(memory, poll.now) : grew && memory.openLoss;
  return changed ? [{ loss: copyIncident(changed) }] : [];
}

function followActivity(memory: SubscriptionMemory, activity: Activity, now: number): News[] {
  const still = isStandingStill(activity);
  const before = memory.standingStill;
  if (still === before || (activity === 'unknown' && memory.lastProgressAt !== now)) return [];
  memory.standingStill = still;
  if (before === null) return [];
  if (!still) return [eventAt(now, 'group-resumed', memory, 'The group is committing again.')];
  const message =
    activity === 'stopped'
      ? 'The group stopped: no members and no progress.'
      : `The ${memory.outside ? 'reader stalled: it' : 'group stalled: it has members but'} makes no progress.`;
  return [eventAt(now, 'group-stopped', memory, message)];
}

function drawSegmentMaps(
  { topic, memory }: SubscriptionView,
  partitions: readonly SubscriptionPartitionAssessment[],
): void {
  const readable = partitions.filter((partition) => partition.lag !== null);
  for (const [rank, partition] of readable.sort(compareByTimeLeft).entries()) {
    const view = topic.viewOf(partition.partition);
    const schedule = view && topic.scheduleOf(view);
    const cursor = memory.cursors[partition.partition];
    if (!view || !schedule || !cursor) continue;
    const detail = rank < FULLY_MAPPED_PARTITIONS ? 'full' : 'outline';
    partition.segmentMap = segmentMapOf(schedule, view.log, readPosition(view, cursor), detail);
  }
}
