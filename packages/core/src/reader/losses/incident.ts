import { stableId } from '../../math/hashes';
import type { LossIncident, LossRange } from '../../model/loss';
import { isFirstSight, knownCommits, type SubscriptionMemory, standingOf } from '../subscription-memory';
import type { FoundLoss } from './detect';

/** Files losses in the subscription's open incident, or in a new one. Says whether anything changed. */
export function fileLosses(
  memory: SubscriptionMemory,
  found: readonly FoundLoss[],
  context: { cluster: string; now: number },
): boolean {
  let changed = false;
  for (const loss of found) {
    memory.openLoss ??= openIncident(memory, loss, context);
    changed = addLoss(memory.openLoss, loss, memory) || changed;
  }
  if (changed && memory.openLoss) memory.openLoss.updatedAt = context.now;
  return changed;
}

/** A copy, because the open incident goes on changing while an earlier assessment may wait to be saved. */
export function copyIncident(incident: LossIncident): LossIncident {
  return { ...incident, ranges: incident.ranges.map((range) => ({ ...range })) };
}

export function closeIncident(memory: SubscriptionMemory, now: number): LossIncident | null {
  const closed = memory.openLoss && { ...memory.openLoss, closedAt: now };
  memory.openLoss = null;
  return closed;
}

function openIncident(
  memory: SubscriptionMemory,
  { range }: FoundLoss,
  { cluster, now }: { cluster: string; now: number },
): LossIncident {
  const { group, topic, topicId } = memory;
  return {
    id: stableId(cluster, topicId, group, range.partition, String(range.from), memory.lossCount++),
    cluster,
    group,
    topic,
    topicId,
    openedAt: now,
    updatedAt: now,
    closedAt: null,
    atFirstSight: isFirstSight(memory),
    certainty: 'possible',
    markersOnly: true,
    ranges: [],
    commitsBefore: knownCommits(memory, 'before'),
  };
}

function addLoss(incident: LossIncident, { range, markers }: FoundLoss, memory: SubscriptionMemory): boolean {
  const earlier = incident.ranges.filter((known) => known.partition === range.partition);
  const confirmed = range.certainty === 'certain' && confirmRanges(earlier, range);
  const touching = earlier.findLast((known) => known.from <= range.from && range.from <= known.to);
  // Ranges of other causes may follow on, so the new part begins where that whole run ends.
  const last = earlier.reduce((run, known) => (run && known.from === run.to ? known : run), touching);
  const grew = range.to > (last?.to ?? range.from);

  if (grew && last && last.cause === range.cause && last.certainty === range.certainty) {
    last.to = range.to;
    last.recordsTo = range.recordsTo;
  } else if (grew) {
    incident.ranges.push({ ...range, from: last?.to ?? range.from });
  }
  // The new log start may be dated only by a later poll. Until then the span has an open end.
  if (last?.to === range.to) last.recordsTo ??= range.recordsTo;
  if (!grew && !confirmed) return false;

  incident.markersOnly &&= markers === 'usual';
  if (range.certainty === 'certain') incident.certainty = 'certain';
  // A dormant group goes on as it was found.
  const wasWatched = Boolean(memory.cursors[range.partition]?.previous) && standingOf(memory) !== 'dormant';
  if (grew && wasWatched && markers !== 'usual') incident.atFirstSight = false;
  return true;
}

/** A possible loss becomes certain once the group is seen to stand still at its first offset. */
function confirmRanges(earlier: readonly LossRange[], certain: LossRange): boolean {
  const doubted = earlier.filter(
    (known) =>
      known.certainty === 'possible' &&
      known.to > certain.from &&
      known.to <= certain.to &&
      known.cause !== 'skipped-by-reset',
  );
  for (const known of doubted) known.certainty = 'certain';
  return doubted.length > 0;
}
