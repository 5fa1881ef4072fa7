import { formatCount, formatDuration, SECOND, WITHHELD_REASONS } from '@tideline/core';
import type { ApiClusterOutlook, ApiReaderOutage, ApiStorageTotals } from '../shapes/review';

export const NOT_KNOWN = 'not known';

export function describeSeconds(seconds: number | 'unlimited' | null): string {
  return typeof seconds === 'number' ? formatDuration(Math.round(seconds * SECOND)) : (seconds ?? NOT_KNOWN);
}

export function describeSurvival({ survivesSeconds, survivesWeekend }: ApiReaderOutage): string {
  return survivesSeconds === null && survivesWeekend === 'yes'
    ? 'no deadline'
    : describeSeconds(survivesSeconds);
}

function describeTrend({ outlook, fullAt, volumes, unknownVolumes }: ApiClusterOutlook): string {
  const unknown = `${unknownVolumes} of ${formatCount(volumes, 'volume')}`;
  if (fullAt !== null)
    return `${fullAt.slice(0, 10)}${unknownVolumes > 0 ? ` (${NOT_KNOWN} for ${unknown})` : ''}`;
  if (outlook === 'stable') return 'not within 5 years';
  return unknownVolumes < volumes ? `${NOT_KNOWN} for ${unknown}` : NOT_KNOWN;
}

/** A far date must not hide a volume that is filling today. */
export function describeFill(outlook: ApiClusterOutlook): string {
  const [atTrend, atPresent] = [outlook.fullAt?.slice(0, 10), outlook.forecastFullAt?.slice(0, 10)];
  const isSooner = atPresent !== undefined && (atTrend === undefined || atPresent < atTrend);
  return isSooner
    ? `${atPresent} at the present writes; at the trend, ${describeTrend(outlook)}`
    : describeTrend(outlook);
}

/** What the sums lack, as a sentence; empty if nothing. A price is not missed where no cluster has one. */
export function describeMissing({ missing, topics, cuts, raises }: ApiStorageTotals): string {
  const counts = {
    ...missing,
    price: missing.price < topics ? missing.price : 0,
    'change in disk': cuts.unknown + raises.unknown,
  };
  const parts = Object.entries(counts).flatMap(([figure, count]) =>
    count > 0 ? `the ${figure} of ${formatCount(count, 'topic')}` : [],
  );
  return parts.length > 0 ? `Not known, and left out: ${parts.join(', ')}.` : '';
}

export function describeWithheld({ withheld }: ApiStorageTotals): string {
  const parts = withheld.map(({ reason, topics }) => `${WITHHELD_REASONS[reason]} (${topics})`);
  const total = withheld.reduce((sum, { topics }) => sum + topics, 0);
  return total > 0 ? `No suggestion for ${formatCount(total, 'topic')}: ${parts.join(', ')}.` : '';
}
