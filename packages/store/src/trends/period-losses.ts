import { Filter } from '../read/filter';
import { whereTeam } from '../read/owned';
import type { TrendScope } from './periods';

export interface PeriodLoss {
  groupKey: string;
  topicKey: string;
  openedAt: number;
  lostOffsets: string;
}

/** Those that opened in the period. Every figure that speaks of losses takes them from here. */
export async function periodLosses({ sql, from, to, cluster, team }: TrendScope): Promise<PeriodLoss[]> {
  const filter = new Filter()
    .cluster('"clusterId"', cluster)
    .add('"openedAt" BETWEEN ? AND ? AND NOT "markersOnly"', from, to)
    .add(await whereTeam(sql, 'loss', '"groupKey"', team));
  return sql.query(
    `SELECT "groupKey", "topicKey", "openedAt", "lostOffsets" FROM "Loss" WHERE ${filter.sql}`,
    filter.values,
  );
}
