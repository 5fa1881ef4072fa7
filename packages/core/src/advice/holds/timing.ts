import type { LimitSettings } from '../../model/raise';
import type { SubscriptionAssessment } from '../../model/subscription';
import { linesFor } from '../../reader/lines';
import { limitsIn, limitsOf } from '../disk-cost';
import type { Scene } from '../raises/scene';
import { ruleOf } from '../raises/scene';
import { loweredOf, prospectsOf } from '../under-limits';

// An automatic hold keeps a reader between its critical and its warning line: nobody is paged, and its alert stays.
const START = { lines: 1.25, polls: 3 };
const AIM = { lines: 2, polls: 10 };
/** The critical line rises with the window that a step makes, and a few rounds come close enough. */
const ROUNDS = 3;

function above(criticalMs: number, { lines, polls }: typeof START, { policy }: Scene): number {
  return Math.max(lines * criticalMs, criticalMs + polls * policy.intervalMs);
}

export function mayStartHold({ dormant, doubt }: SubscriptionAssessment): boolean {
  return !dormant && doubt === null;
}

/** Whether a reader is close enough to its critical line for an automatic step. */
export function needsStep(scene: Scene, reader: SubscriptionAssessment): boolean {
  const { headroomMs, windowMs, lag, risk, rule } = reader;
  if (!mayStartHold(reader) || !lag || risk === 'recovering' || risk === 'unknown') return false;
  if (risk === 'ok' && reader.partitions.every((partition) => !partition.lag || partition.mayBeMarkers))
    return false;
  const criticalMs = rule.criticalMs ?? 0;
  const startMs = Math.min(above(criticalMs, START, scene), (criticalMs + (windowMs ?? Infinity)) / 2);
  return (headroomMs ?? Infinity) < startMs;
}

/** A rule's lines can lie so close together that a reader which is clear of both would start the next hold at once. */
export function wouldSoonNeedStep(
  scene: Scene,
  subscription: SubscriptionAssessment,
  limits: LimitSettings,
): boolean {
  const { topic } = scene;
  const prospects = prospectsOf(
    { topic, subscription },
    loweredOf(limitsIn(limits), limitsOf(topic)),
    ruleOf(scene, subscription),
  );
  return prospects.some(
    (prospect) =>
      prospect !== null &&
      prospect.leftMs <
        Math.min(above(prospect.criticalMs, AIM, scene), (prospect.criticalMs + 3 * prospect.windowMs) / 4),
  );
}

/** The time left that an automatic step gives a reader. */
export function aimOf(scene: Scene, reader: SubscriptionAssessment): number {
  const usedMs = Math.max(reader.lagAgeMs ?? 0, (reader.windowMs ?? 0) - (reader.bareHeadroomMs ?? 0));
  let aimMs = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const windowMs = Math.max(reader.windowMs ?? 0, usedMs + aimMs);
    aimMs = above(linesFor(ruleOf(scene, reader), windowMs).criticalMs, AIM, scene);
  }
  return aimMs;
}
