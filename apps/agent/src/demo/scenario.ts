import type { Config } from '@tideline/config';
import type { ClusterSettings, ClusterSource } from '@tideline/core';
import type { Store } from '@tideline/store';
import type { Logger } from '../log';

/** About what a GiB of a cloud's general-purpose SSD costs a month, in dollars. */
export const DEMO_PRICE = 0.1;

/** What a demo watches. */
export interface Scenario {
  settings: Pick<Config, 'clusters' | 'intervalMs' | 'forecast' | 'rules'>;
  openSource(cluster: ClusterSettings): ClusterSource;
  /** Fills the new database with the scenario's past. */
  seed?(store: Store, config: Config, log: Logger): Promise<void>;
  /** What to look at, printed under the URL. */
  guide: string[];
  stop?(): Promise<void>;
}
