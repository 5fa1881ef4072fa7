import type { ClusterAssessment } from '../model/assessment';
import { compareAlerts, type IdleReader, type TrackedAlert } from './alert';
import { isIdle, quietByDecision } from './paging';
import type { Router } from './plan/routing';

/** Keeps a page within every service's limits. The next of the rest to turn critical names the rest. */
const MOST_NAMED = 500;

export interface RollEntry extends IdleReader {
  labels: Record<string, string>;
}

/** The nearest deadline first. */
export function rollOf({ subscriptions }: ClusterAssessment): RollEntry[] {
  return subscriptions
    .flatMap((subscription) => {
      const { group, topic, earliestLossAt: deadlineAt, retired, rule } = subscription;
      return isIdle(subscription) && !retired && deadlineAt !== null
        ? { group, topic, deadlineAt, labels: rule.labels }
        : [];
    })
    .sort((a, b) => a.deadlineAt - b.deadlineAt);
}

function nameOf({ group, topic }: Pick<TrackedAlert, 'group' | 'topic'>): string {
  return `${topic} ${group}`;
}

/**
 * The first idle reader to page names all the others, which then stay off the pager. It speaks only for those
 * whose own page would go nowhere else. Changes the alerts in place.
 */
export function callRoll(alerts: readonly TrackedAlert[], roll: () => RollEntry[], router: Router): void {
  const callers = alerts.filter(
    (alert) => alert.callsRoll && alert.state === 'firing' && alert.pages && !quietByDecision(alert),
  );
  if (callers.length === 0) return;
  let unnamed = roll();
  const named = new Set<string>();
  for (const caller of callers.sort(compareAlerts)) {
    if (named.has(nameOf(caller))) {
      Object.assign(caller, { exemption: 'named', pages: false, callsRoll: false, pageRevision: 0 });
      continue;
    }
    const channels = router.channelsFor(caller);
    // A page that has already gone out cannot take more names.
    const isNew = caller.notices.every(({ revision }) => revision < caller.pageRevision);
    if (channels.length === 0 || !isNew) continue;
    const goesAlong = ({ group, topic, labels }: RollEntry): boolean =>
      router
        .channelsFor({ ...caller, group, topic, labels, kind: 'retention-risk', severity: 'critical' })
        .every((channel) => channels.includes(channel));
    const entries = unnamed.filter(goesAlong).slice(0, MOST_NAMED);
    caller.idleReaders = entries.map(({ group, topic, deadlineAt }) => ({ group, topic, deadlineAt }));
    for (const entry of entries) named.add(nameOf(entry));
    unnamed = unnamed.filter((entry) => !named.has(nameOf(entry)));
  }
}
