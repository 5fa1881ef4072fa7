import { type Alert, isPossibleLoss, type TrackedAlert } from './alert';
import { usualEnding } from './life-cycle';
import { type QuietReason, quietByDecision } from './paging';

function exemptionOf({ pages, dormant, kind }: Alert): QuietReason | null {
  if (pages) return null;
  if (dormant) return 'dormant';
  return kind === 'data-lost' ? 'past-loss' : 'not-urgent';
}

/** Adds to an alert in stored format 1, or to its copy in a message, what it did not keep. */
export function upgradeAlert<Stored extends Alert>(stored: Stored): Stored {
  const { kind, resolution, revision, pages } = stored;
  const exemption = exemptionOf(stored);
  const alert = {
    ...stored,
    ending: resolution && usualEnding(kind, resolution),
    quietReason: quietByDecision(stored) ?? exemption,
    idleReaders: [],
  };
  if (!('key' in stored)) return alert;
  const tracking: Partial<TrackedAlert> = {
    exemption,
    callsRoll: false,
    // A possible loss did not call for a page of its own.
    pageRevision: pages && !isPossibleLoss(stored) ? revision : 0,
    toldDeadlineAt: stored.deadlineAt,
    doubted: false,
    seenPartitions: [],
    lost: null,
  };
  const { pageable, ...kept } = { pageable: true, ...alert, ...tracking };
  return kept as unknown as Stored;
}
