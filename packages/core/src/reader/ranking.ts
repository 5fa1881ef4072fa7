import { type Exposure, STATUSES, type Status } from '../model/subscription';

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
