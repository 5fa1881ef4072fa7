import type { CutDoubt } from '../model/assessment';
import type { SubscriptionAssessment } from '../model/subscription';
import { HOUR } from '../text/duration';
import { isStandingStill } from './cursor';

/** A restart, or a slow minute, is not worth withholding advice for. */
const LEAST_BACKLOG_MS = HOUR;

function isUnknown(reader: SubscriptionAssessment): boolean {
  const { status, activity, lagAgeMs, staleSince, partitionsCovered, partitions } = reader;
  if (status === 'unknown' || lagAgeMs === null || staleSince !== null) return true;
  // Until it is seen to move or to stand still, nothing says how large its backlog will get.
  const hasUnjudgedBacklog = activity === 'unknown' && lagAgeMs >= LEAST_BACKLOG_MS;
  return hasUnjudgedBacklog || partitionsCovered < partitions.length;
}

/** Such as a monthly job before the first run that Tideline sees: its worst lag so far is not its worst. */
function isSlipping(reader: SubscriptionAssessment): boolean {
  const { activity, lagAgeMs, worstLagAgeMs, stalledSince, status } = reader;
  if (lagAgeMs === null || lagAgeMs < LEAST_BACKLOG_MS) return false;
  const losesGround = isStandingStill(activity) || activity === 'falling-behind';
  return status === 'lost' || stalledSince !== null || (losesGround && lagAgeMs >= (worstLagAgeMs ?? 0));
}

export function cutDoubtOf(readers: readonly SubscriptionAssessment[], allKnown: boolean): CutDoubt | null {
  if (!allKnown || readers.some((one) => !one.retired && isUnknown(one))) return 'readers-unknown';
  return readers.some((one) => !one.retired && isSlipping(one)) ? 'reader-behind' : null;
}
