import type { FoundLoss } from '../losses/detect';
import { closeIncident, copyIncident, fileLosses } from '../losses/incident';
import type { Status, SubscriptionAssessment, SubscriptionPartitionAssessment } from '../model/subscription';
import { segmentMapOf } from '../segments/segment-map';
import { type Poll, reportEvent } from '../tracker/poll';
import { readPosition } from './assess-cursor';
import { assessPartition, type Findings, rememberLooks } from './assess-partition';
import { commitExpiryOf } from './commit-expiry';
import { isStandingStill } from './cursor';
import { linesFor } from './lines';
import { compareByTimeLeft, worstStatus } from './ranking';
import {
  followWorstLagAge,
  isFirstSight,
  isRetired,
  type SubscriptionMemory,
  standingOf,
} from './subscription-memory';
import type { SubscriptionView } from './subscription-view';
import { nearestDeadline, totalExposure } from './totals';

const MAPPED_PARTITIONS = 3;

export function assessSubscription(view: SubscriptionView, poll: Poll): SubscriptionAssessment {
  const { memory, topic, group, membership, rule } = view;
  const findings: Findings = { losses: [], risks: [], doubts: [] };
  const partitions = topic.partitions.map((_, partition) => assessPartition(view, partition, poll, findings));
  const exposure = totalExposure(partitions);
  const risk = riskOf(findings, partitions);
  const members = membership?.count ?? null;

  if (memory.unproven === 'idle' && exposure.status === 'lost' && isFirstSight(memory))
    memory.unproven = 'dormant';
  followLosses(memory, findings.losses, exposure.status, poll);
  rememberLooks(view, partitions, poll);
  followActivity(memory, exposure.activity, poll);
  drawSegmentMaps(view, partitions);

  const nearest = nearestDeadline(partitions);
  const lines = nearest ? linesFor(rule, nearest.windowMs ?? Infinity) : null;
  const standing = standingOf(memory);
  return Object.assign(exposure, {
    group: memory.group,
    topic: memory.topic,
    topicId: memory.topicId,
    firstSeenAt: memory.firstSeenAt,
    lastProgressAt: memory.lastProgressAt,
    worstLagAgeMs: followWorstLagAge(memory, exposure.lagAgeMs, poll),
    members: view.error ? null : members,
    standing,
    dormant: standing === 'dormant',
    retired: isRetired(memory, poll.policy),
    risk,
    doubt: risk === 'warning' ? doubtOf(findings) : null,
    rule: {
      name: rule.name,
      labels: rule.labels,
      runbookUrl: rule.runbookUrl,
      pageDormant: rule.pageDormant,
      warningMs: lines && Math.floor(lines.warningMs),
      criticalMs: lines && Math.floor(lines.criticalMs),
    },
    partitionsCovered: partitions.filter((partition) => partition.lag !== null).length,
    sizeLimitChecked: topic.sizeLimitChecked,
    sizeLimitObserved: topic.sizeLimitObserved,
    commitExpiry:
      group && !view.error
        ? commitExpiryOf({
            memory,
            group,
            members,
            activity: exposure.activity,
            retention: poll.commitRetention,
          })
        : null,
    commitsGoneAt: memory.commitsGoneAt,
    lossId: memory.openLoss?.id ?? null,
    partitions,
  });
}

function riskOf(
  { risks }: Findings,
  partitions: readonly SubscriptionPartitionAssessment[],
): SubscriptionAssessment['risk'] {
  const worst = worstStatus(risks);
  return worst === 'lost' || partitions.every(({ status }) => status === 'unknown') ? 'unknown' : worst;
}

function doubtOf({ risks, doubts }: Findings): SubscriptionAssessment['doubt'] {
  return risks.filter((risk) => risk === 'warning').length === doubts.length ? (doubts[0] ?? null) : null;
}

/** An incident stays open while the group is in danger, so that a slow reader's repeated losses are one. */
function followLosses(
  memory: SubscriptionMemory,
  found: readonly FoundLoss[],
  status: Status,
  poll: Poll,
): void {
  const grew = fileLosses(memory, found, { cluster: poll.policy.cluster.name, now: poll.now });
  // A loss from before Tideline's time ends as soon as it can, so that it does not swallow the next.
  const safe = memory.openLoss?.atFirstSight
    ? status !== 'lost' && status !== 'unknown'
    : status === 'ok' || status === 'recovering';
  const stillMarked = found.some((loss) => loss.markers !== null && !loss.isJump);
  const changed = safe && !stillMarked ? closeIncident(memory, poll.now) : grew && memory.openLoss;
  if (!changed) return;
  poll.losses.push(copyIncident(changed));
  poll.markUrgent(memory);
}

function followActivity(
  memory: SubscriptionMemory,
  activity: SubscriptionAssessment['activity'],
  poll: Poll,
): void {
  const still = isStandingStill(activity);
  const before = memory.standingStill;
  if (still === before || (activity === 'unknown' && memory.lastProgressAt !== poll.now)) return;
  memory.standingStill = still;
  poll.markUrgent(memory);
  if (before === null) return;
  if (!still) reportEvent(poll, 'group-resumed', memory, 'The group is committing again.');
  else if (activity === 'stopped')
    reportEvent(poll, 'group-stopped', memory, 'The group stopped: no members and no progress.');
  else reportEvent(poll, 'group-stopped', memory, 'The group stalled: it has members but makes no progress.');
}

function drawSegmentMaps(
  { topic, memory }: SubscriptionView,
  partitions: readonly SubscriptionPartitionAssessment[],
): void {
  const readable = partitions.filter((partition) => partition.lag !== null);
  for (const partition of readable.sort(compareByTimeLeft).slice(0, MAPPED_PARTITIONS)) {
    const view = topic.viewOf(partition.partition);
    const schedule = view && topic.scheduleOf(view);
    const cursor = memory.cursors[partition.partition];
    if (!view || !schedule || !cursor) continue;
    partition.segmentMap = segmentMapOf(schedule, view.log, readPosition(view, cursor));
  }
}
