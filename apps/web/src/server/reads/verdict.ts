import type { ApiOverview } from '@tideline/api';
import { mayHideReaders, type Status } from '@tideline/core';

export function verdictOf({
  clusters,
  counts,
  dormantCounts,
  stalled,
  openAlerts,
  blindSpots,
}: Pick<
  ApiOverview,
  'clusters' | 'counts' | 'dormantCounts' | 'stalled' | 'openAlerts' | 'blindSpots'
>): ApiOverview['verdict'] {
  if (clusters.length === 0) return 'no-data';
  const count = (status: Status): number => counts[status] + dormantCounts[status];
  if (openAlerts + stalled + count('lost') + count('critical') + count('warning') > 0) return 'attention';
  const isBlind = blindSpots.some(({ kind }) => kind === 'stale' || mayHideReaders(kind));
  return isBlind || count('unknown') > 0 ? 'unknown' : 'all-clear';
}
