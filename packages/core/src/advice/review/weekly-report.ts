import type { LossIncident } from '../../model/loss';
import type { Raise } from '../../model/raise';
import type { OutageTotals, ReaderOutage } from './outages';
import type { GrownTopic, StorageTotals, TopicReview } from './storage-by-team';
import type { ClusterOutlook } from './volume-trend';

/** The week of one team or of all. Each list is whole, and has what matters most first. */
export interface WeeklyReport {
  /** As it was chosen; null for all. */
  team: string | null;
  /** Some of its clusters are. */
  simulated: boolean;
  from: number;
  to: number;
  /** Those that opened or grew in the period. */
  losses: LossIncident[];
  nearMisses: {
    cluster: string;
    group: string;
    topic: string;
    from: number;
    leastHeadroomMs: number | null;
  }[];
  outages: OutageTotals;
  readers: ReaderOutage[];
  storage: StorageTotals;
  grown: GrownTopic[];
  clusters: ClusterOutlook[];
  /** Those that are safe to undo. */
  raises: Raise[];
  savings: TopicReview[];
  /** What its good news does not speak for, as phrases. */
  notChecked: string[];
}
