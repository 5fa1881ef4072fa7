import { type Exposure, STATUSES, type Status, type SubscriptionAssessment } from '../model/subscription';

export function worstStatus(statuses: Iterable<Status>): Status {
  let worst: Status = 'ok';
  for (const status of statuses)
    if (status !== worst && STATUSES.indexOf(status) < STATUSES.indexOf(worst)) worst = status;
  return worst;
}

type Ranked = Pick<Exposure, 'status' | 'headroomMs'>;

/** The worst status first, and within it the least headroom; no deadline comes last. */
export function compareByTimeLeft(a: Ranked, b: Ranked): number {
  if (a.status !== b.status) return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);
  return Math.sign((a.headroomMs ?? Number.MAX_VALUE) - (b.headroomMs ?? Number.MAX_VALUE));
}

/**
 * The order in which someone on call should look: what can still be saved comes first.
 * - `losing`: it has lost data, and a consumer is still there to be helped.
 * - `unattended`: it has lost data and has stopped.
 * - `dormant`: it has lost data or is at risk, but may be of no use to anyone.
 */
export const URGENCIES = [
  'critical',
  'losing',
  'warning',
  'unattended',
  'unknown',
  'stalled',
  'dormant',
  'recovering',
  'ok',
  'no-deadline',
  'retired',
] as const;
export type Urgency = (typeof URGENCIES)[number];

type Standpoint = Omit<SubscriptionAssessment, 'partitions'>;

export function urgencyOf({
  status,
  activity,
  headroomMs,
  stalledSince,
  dormant,
  retired,
}: Standpoint): Urgency {
  if (retired) return 'retired';
  if (dormant && (status === 'lost' || status === 'critical' || status === 'warning')) return 'dormant';
  if (status === 'lost') return activity === 'stopped' ? 'unattended' : 'losing';
  if (status !== 'ok') return status;
  if (stalledSince !== null) return 'stalled';
  return headroomMs === null ? 'no-deadline' : 'ok';
}
