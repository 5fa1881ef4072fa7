import { mostKnown } from '../../math/aggregate';
import { DAY, WEEK } from '../../text/duration';

/** Four weeks and the day that closes them. */
export const VOLUME_TREND_MS = 4 * WEEK + DAY;
/** A straight line says nothing so far out. */
const FILL_HORIZON_MS = 5 * 365 * DAY;

/** The most that a volume held on a finished UTC day. */
export interface DailyPeak {
  day: number;
  usedBytes: number;
}

export interface VolumeTrend {
  outlook: 'filling' | 'stable' | 'unknown';
  bytesPerDay: number | null;
  fullAt: number | null;
}

export const UNKNOWN_TREND: VolumeTrend = { outlook: 'unknown', bytesPerDay: null, fullAt: null };

/**
 * The median change between days that are whole weeks apart. Neither a weekly cycle of traffic nor the sawtooth of
 * weekly segments counts as growth then, and nor does one odd day.
 */
function bytesPerDayOf(peaks: readonly DailyPeak[]): number | null {
  const slopes = peaks
    .flatMap((from) =>
      peaks
        .filter(({ day }) => day > from.day && (day - from.day) % WEEK === 0)
        .map((to) => ((to.usedBytes - from.usedBytes) * DAY) / (to.day - from.day)),
    )
    .sort((a, b) => a - b);
  const median = slopes[Math.floor(slopes.length / 2)];
  return median === undefined ? null : Math.round(median);
}

/** When a volume fills if it goes on as it has. Its peaks reach the top first. */
export function volumeTrend(
  { totalBytes, freeBytes }: { totalBytes: number | null; freeBytes: number | null },
  peaks: readonly DailyPeak[],
  now: number,
): VolumeTrend {
  const bytesPerDay = bytesPerDayOf(peaks);
  if (bytesPerDay === null || totalBytes === null || freeBytes === null) return UNKNOWN_TREND;
  const peakBytes = mostKnown(peaks, ({ day, usedBytes }) => (day >= now - WEEK - DAY ? usedBytes : null));
  const roomBytes = Math.max(0, Math.min(freeBytes, totalBytes - (peakBytes ?? 0)));
  const leftMs = bytesPerDay > 0 ? (roomBytes * DAY) / bytesPerDay : Infinity;
  return leftMs > FILL_HORIZON_MS
    ? { outlook: 'stable', bytesPerDay, fullAt: null }
    : { outlook: 'filling', bytesPerDay, fullAt: Math.round(now + leftMs) };
}

/** A cluster, by the volume that fills first or else grows fastest. */
export interface ClusterOutlook extends VolumeTrend {
  cluster: string;
  volume: { broker: number; path: string; totalBytes: number | null; freeBytes: number | null } | null;
  volumes: number;
  unknownVolumes: number;
  /** When the first fills by the present writes and limits, which a burst can make far sooner. */
  forecastFullAt: number | null;
}

export function clusterOutlook(
  cluster: string,
  volumes: readonly (VolumeTrend & Pick<ClusterOutlook, 'volume'>)[],
  forecastFullAt: number | null,
): ClusterOutlook {
  const known = volumes.filter(({ outlook }) => outlook !== 'unknown').sort(soonestFullFirst);
  const first = known[0] ?? { ...UNKNOWN_TREND, volume: null };
  const unknownVolumes = volumes.length - known.length;
  // The one that fills may be among those that are not known.
  const outlook = first.outlook === 'stable' && unknownVolumes > 0 ? 'unknown' : first.outlook;
  return { ...first, outlook, cluster, volumes: volumes.length, unknownVolumes, forecastFullAt };
}

export function soonestFullFirst(a: VolumeTrend, b: VolumeTrend): number {
  const never = Number.MAX_SAFE_INTEGER;
  return (a.fullAt ?? never) - (b.fullAt ?? never) || (b.bytesPerDay ?? 0) - (a.bytesPerDay ?? 0);
}
