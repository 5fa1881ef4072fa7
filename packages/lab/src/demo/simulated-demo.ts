import {
  DAY,
  DEFAULT_FORECAST_SETTINGS,
  DEFAULT_RULE,
  type ForecastSettings,
  HOUR,
  MINUTE,
  type Rule,
  SECOND,
} from '@tideline/core';
import { SimulatedCluster } from '../simulated/cluster';
import { midnightBefore } from '../simulated/traffic';
import { analyticsVolumeBytes, stageAnalytics } from './analytics-story';
import { stageCrowd } from './crowded-story';
import { stageProduction } from './production-story';
import { pollsSince, type SeedPoll } from './seed-polls';
import { GIB } from './shop-traffic';

const LONGEST_HISTORY_DAYS = 90;

const RULES: Rule[] = [
  {
    ...DEFAULT_RULE,
    name: 'payments',
    match: { topic: 'payments' },
    critical: { durationMs: 6 * HOUR, share: 0.25 },
    labels: { tier: 'gold' },
    runbookUrl: 'https://runbooks.example/kafka/payments',
  },
  { ...DEFAULT_RULE, name: 'data-platform', match: { cluster: 'analytics' } },
];

export interface DemoCluster {
  name: string;
  /** Advance it to each poll's time before reading it, in the past and live alike. */
  source: SimulatedCluster;
  seedPolls: SeedPoll[];
}

export interface SimulatedDemo {
  clusters: DemoCluster[];
  intervalMs: number;
  forecast: ForecastSettings;
  rules: Rule[];
}

export interface SimulatedDemoOptions {
  now: number;
  /** Days of history to poll, 90 at most. Default 90. */
  days?: number;
  /** Adds the cluster `crowded`, for trying the pages at scale. */
  scale?: boolean;
}

/** Clusters with months of troubles behind them, which end at `now` and then carry on. */
export function simulatedDemo({
  now,
  days = LONGEST_HISTORY_DAYS,
  scale = false,
}: SimulatedDemoOptions): SimulatedDemo {
  const firstPollAt = now - Math.min(days, LONGEST_HISTORY_DAYS) * DAY;
  // Over a week earlier, so that the logs are full by the first poll.
  const startAt = midnightBefore(firstPollAt, 8);
  const shared = { startAt, brokers: 3, resolutionMs: 5 * MINUTE, keepTruth: false };
  const production = new SimulatedCluster({ ...shared, seed: 1, segments: 'disk', volumeBytes: 1024 * GIB });
  const analytics = new SimulatedCluster({ ...shared, seed: 2, volumeBytes: analyticsVolumeBytes });
  const clusters = [
    {
      name: 'production',
      source: production,
      seedPolls: pollsSince(firstPollAt, now, stageProduction(production, now)),
    },
    {
      name: 'analytics',
      source: analytics,
      seedPolls: pollsSince(firstPollAt, now, stageAnalytics(analytics, now)),
    },
  ];
  if (scale) {
    const source = new SimulatedCluster({ ...shared, seed: 3, startAt: now - 4 * HOUR });
    stageCrowd(source);
    clusters.push({ name: 'crowded', source, seedPolls: pollsSince(firstPollAt, now, []).slice(-2) });
  }
  return { clusters, intervalMs: 15 * SECOND, forecast: DEFAULT_FORECAST_SETTINGS, rules: RULES };
}
