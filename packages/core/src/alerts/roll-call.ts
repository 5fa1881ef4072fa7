import type { ClusterAssessment } from '../model/assessment';
import type { Labels } from '../model/labels';
import { NO_TEAMS, ownerOf } from '../model/team';
import { compareAlerts, type IdleReader, type TrackedAlert } from './alert';
import { type Observation, readerKey } from './observation';
import { isIdle, quietByDecision } from './paging';
import type { Router } from './plan/routing';

/** Keeps a page within every service's limits. The next of the rest to turn critical names the rest. */
const MOST_NAMED = 500;

export interface RollEntry extends IdleReader {
  labels: Labels;
}

/** The nearest deadline first. */
export function rollOf({ subscriptions }: ClusterAssessment): RollEntry[] {
  return subscriptions
    .flatMap((subscription) => {
      const { group, topic, earliestLossAt: deadlineAt, retired, labels } = subscription;
      return isIdle(subscription) && !retired && deadlineAt !== null
        ? { group, topic, deadlineAt, labels }
        : [];
    })
    .sort((a, b) => a.deadlineAt - b.deadlineAt);
}

/** The readers that are named for good, since the page that named them has reached someone. */
export function namedReaders(open: readonly TrackedAlert[], router: Router): IdleReader[] {
  return open.flatMap((alert) =>
    alert.acknowledgement || router.reachedSomeone(alert) ? alert.idleReaders : [],
  );
}

/** A page that is still on its way speaks for its readers only for as long as it will be sent again. */
export function coverNamed(
  observations: readonly Observation[],
  open: readonly TrackedAlert[],
): Observation[] {
  const covered = new Set(
    open.flatMap((alert) => (alert.silenceId === null ? alert.idleReaders : [])).map(readerKey),
  );
  return observations.map((observation) =>
    observation.state === 'active' &&
    observation.paging.callsRoll &&
    covered.has(readerKey(observation.subject))
      ? { ...observation, paging: { ...observation.paging, exemption: 'named', callsRoll: false } }
      : observation,
  );
}

/**
 * The first idle reader to page names all the others, which then stay off the pager. It speaks only for those
 * of its own team whose own page would go nowhere else. Changes the alerts in place.
 */
export function callRoll(alerts: readonly TrackedAlert[], roll: () => RollEntry[], router: Router): void {
  const callers = alerts.filter(
    (alert) => alert.callsRoll && alert.state === 'firing' && alert.pages && !quietByDecision(alert),
  );
  if (callers.length === 0) return;
  let unnamed = roll();
  const named = new Set<string>();
  for (const caller of callers.sort(compareAlerts)) {
    if (named.has(readerKey(caller))) {
      Object.assign(caller, { exemption: 'named', pages: false, callsRoll: false, pageRevision: 0 });
      continue;
    }
    const channels = router.channelsFor(caller);
    // A page that has already gone out cannot take more names.
    const isNew = caller.notices.every(({ revision }) => revision < caller.pageRevision);
    if (channels.length === 0 || !isNew) continue;
    const { teams = NO_TEAMS } = router.policy;
    const goesAlong = ({ group, topic, labels }: RollEntry): boolean =>
      ownerOf(teams, { cluster: caller.cluster, group }) === ownerOf(teams, caller) &&
      router
        .channelsFor({ ...caller, group, topic, labels, kind: 'retention-risk', severity: 'critical' })
        .every((channel) => channels.includes(channel));
    const entries = unnamed.filter(goesAlong).slice(0, MOST_NAMED);
    caller.idleReaders = entries.map(({ group, topic, deadlineAt }) => ({ group, topic, deadlineAt }));
    for (const entry of entries) named.add(readerKey(entry));
    unnamed = unnamed.filter((entry) => !named.has(readerKey(entry)));
  }
}
