import type { Sql } from '../database/database';
import type {
  GroupTrend,
  GrowthQuery,
  NearMiss,
  TopicGrowth,
  TopicTrend,
  TrendQuery,
  TrendTotals,
} from '../types/trends';
import { groupTrends } from './group-trends';
import { readGrowth } from './growth';
import { nearMisses } from './near-misses';
import { trendScope } from './periods';
import { topicTrends } from './topic-trends';
import { trendTotals } from './totals';
import { FinishedDays } from './worst-days';

export class TrendReads {
  private readonly finished: FinishedDays;

  constructor(private readonly sql: Sql) {
    this.finished = new FinishedDays(sql);
  }

  async totals(query: TrendQuery): Promise<TrendTotals> {
    return trendTotals(await trendScope(this.sql, query), query.now);
  }

  /** The one source of every figure of past growth. */
  growth(query: GrowthQuery): Promise<TopicGrowth[]> {
    return readGrowth(this.sql, query);
  }

  /** The most growth first. */
  async topics(query: TrendQuery): Promise<TopicTrend[]> {
    return topicTrends(await trendScope(this.sql, query));
  }

  /** The least time left first; dormant and retired subscriptions do not count. */
  async groups(query: TrendQuery): Promise<GroupTrend[]> {
    return groupTrends(await trendScope(this.sql, query), this.finished);
  }

  /** In the period, the least time left first. */
  async nearMisses(query: TrendQuery): Promise<NearMiss[]> {
    const scope = await trendScope(this.sql, query);
    return (await nearMisses(scope)).filter(({ to }) => to >= scope.from);
  }
}
