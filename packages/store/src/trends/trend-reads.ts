import type { Sql } from '../database/database';
import type { TimeRange } from '../types/common';
import type {
  GroupTrend,
  GroupTrendQuery,
  GrowthQuery,
  NearMiss,
  TopicGrowth,
  TrendQuery,
  TrendTotals,
} from '../types/trends';
import type { BadRun } from './bad-runs';
import { readClusterHistories, watchedMs } from './cluster-history';
import { groupTrends } from './group-trends';
import { type KeptPeaks, readGrowth } from './growth';
import { KeptReads } from './kept-reads';
import { nearMisses } from './near-misses';
import { trendScope } from './periods';
import { trendTotals } from './totals';
import type { Worst } from './worst';

export class TrendReads {
  private readonly worst = new KeptReads<Map<number, Worst>>();
  private readonly peaks: KeptPeaks = new KeptReads();
  private readonly runs = new KeptReads<BadRun[]>();

  constructor(private readonly sql: Sql) {}

  /** Against the period before, with a chart of about `maxPoints` at most. */
  async totals(query: TrendQuery, maxPoints: number): Promise<TrendTotals> {
    return trendTotals(await trendScope(this.sql, query), maxPoints, {
      peaks: this.peaks,
      runs: this.runs,
    });
  }

  /** How long polls could read the cluster. */
  async watchedMs(cluster: string, period: TimeRange): Promise<number> {
    const [history] = await readClusterHistories(
      await trendScope(this.sql, { ...period, cluster }),
      period,
      'hour',
    );
    return history ? watchedMs(history, period) : 0;
  }

  /** The one source of every figure of past growth. */
  async growth(query: GrowthQuery): Promise<TopicGrowth[]> {
    return readGrowth(await trendScope(this.sql, query), this.peaks, query);
  }

  /** The least time left first; dormant and retired subscriptions do not count. */
  async groups(query: GroupTrendQuery): Promise<GroupTrend[]> {
    return groupTrends(await trendScope(this.sql, query), this.worst, query.among);
  }

  /** The least time left first. */
  async nearMisses(query: TrendQuery): Promise<NearMiss[]> {
    return nearMisses(await trendScope(this.sql, query), this.runs);
  }
}
