import { leastKnown } from '../../math/aggregate';
import { groupBy } from '../../math/group-by';
import type { ClusterSummary } from '../../model/assessment';
import type { SubscriptionAssessment } from '../../model/subscription';
import { DAY, formatDuration, HOUR } from '../../text/duration';

/** From Friday 18:00 to Monday 08:00. */
export const WEEKEND_MS = 2 * DAY + 14 * HOUR;

/** Whether a reader that stopped now would have lost nothing after a weekend. Worst first. */
export const WEEKEND_VERDICTS = ['no', 'unknown', 'yes'] as const;

export interface ReaderFigures
  extends Pick<SubscriptionAssessment, 'group' | 'topic' | 'status' | 'headroomMs' | 'dormant' | 'retired'> {
  cluster: string;
  team: string | null;
}

/** A reader, on the topic where it has the least time. */
export interface ReaderOutage extends Pick<ReaderFigures, 'cluster' | 'group' | 'topic' | 'team'> {
  /** Its time left. Null where that is unknown, or with `yes` where no limit threatens it. */
  survivesMs: number | null;
  survivesWeekend: (typeof WEEKEND_VERDICTS)[number];
}

export interface OutageTotals {
  readers: number;
  /** Of those whose time is known and limited. */
  weakest: ReaderOutage | null;
  failWeekend: number;
  unknown: number;
}

function weakestFirst(a: ReaderOutage, b: ReaderOutage): number {
  return (
    WEEKEND_VERDICTS.indexOf(a.survivesWeekend) - WEEKEND_VERDICTS.indexOf(b.survivesWeekend) ||
    Math.sign((a.survivesMs ?? Number.MAX_VALUE) - (b.survivesMs ?? Number.MAX_VALUE))
  );
}

/** A short time left stands even if some partitions are unknown, and a long one does not. */
function outageOf({ cluster, group, topic, team, status, headroomMs }: ReaderFigures): ReaderOutage {
  const survivesMs = headroomMs ?? (status === 'lost' ? 0 : null);
  if (survivesMs !== null && survivesMs < WEEKEND_MS)
    return { cluster, group, topic, team, survivesMs, survivesWeekend: 'no' };
  return status === 'unknown'
    ? { cluster, group, topic, team, survivesMs: null, survivesWeekend: 'unknown' }
    : { cluster, group, topic, team, survivesMs, survivesWeekend: 'yes' };
}

export function isAttended({ dormant, retired }: ReaderFigures): boolean {
  return !dormant && !retired;
}

/** One for each reader that is neither dormant nor retired, the weakest first. */
export function readerOutages(subscriptions: readonly ReaderFigures[]): ReaderOutage[] {
  const readers = new Map<string, ReaderOutage>();
  for (const outage of subscriptions.filter(isAttended).map(outageOf)) {
    const key = `${outage.cluster} ${outage.group}`;
    const other = readers.get(key);
    if (!other || weakestFirst(outage, other) < 0) readers.set(key, outage);
  }
  return [...readers.values()].sort(weakestFirst);
}

/** Takes them weakest first. */
export function outageTotals(readers: readonly ReaderOutage[]): OutageTotals {
  const count = (verdict: string): number => readers.filter((one) => one.survivesWeekend === verdict).length;
  return {
    readers: readers.length,
    weakest: readers.find(({ survivesMs }) => survivesMs !== null) ?? null,
    failWeekend: count('no'),
    unknown: count('unknown'),
  };
}

/** The team with the weakest reader first, and those of `named` that have no reader last. */
export function outagesByTeam(
  readers: readonly ReaderOutage[],
  named: readonly (string | null)[],
): (OutageTotals & { team: string | null })[] {
  const byTeam = groupBy(readers, ({ team }) => team);
  return [...new Set([...byTeam.keys(), ...named])].map((team) => ({
    team,
    ...outageTotals(byTeam.get(team) ?? []),
  }));
}

/** Where a stopped group would lose its place within a weekend, even with its records still there. */
export function briefCommitsNotChecked({ cluster, brokers }: ClusterSummary): string[] {
  const keptMs = leastKnown(brokers, ({ commitRetentionMs }) => commitRetentionMs);
  return keptMs === null || keptMs > WEEKEND_MS
    ? []
    : [`that ${cluster} keeps a stopped group's commits for only ${formatDuration(keptMs)}`];
}
