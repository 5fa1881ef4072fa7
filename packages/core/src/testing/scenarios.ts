import {
  dailyCycle,
  during,
  everyDay,
  type GroupSpec,
  noise,
  type SimulatedCluster,
} from '@tideline/lab/simulated';
import { DAY, HOUR, MINUTE, WEEK } from '../index';
import { START } from './simulated-watch';

export const WATCHED_MS = 4 * WEEK;
/** Logs are full by the time that Tideline starts to watch. */
export const WARM_UP_MS = 15 * DAY;
export const WATCH_FROM = START + WARM_UP_MS;

const GIB = 1024 ** 3;
const TOPIC = 'events';

/**
 * - `quiet`: no alert at all.
 * - `routine`: no alert after the second night.
 * - `steady`: one alert that neither resolves nor repeats.
 * - `replays`: no safe replay alerts. One that starts just before a deletion is not safe.
 * - `loss`: every loss has an alert before it.
 */
export type Expectation = 'quiet' | 'routine' | 'steady' | 'replays' | 'loss';

export interface Scenario {
  name: string;
  expectation: Expectation;
  /** Sets up a cluster at `START`, with one group, `reader`. */
  stage(cluster: SimulatedCluster, seed: number): void;
}

function busy(seed: number, swing = 0.6): (at: number) => number {
  return (at) => 200 * dailyCycle(at, swing) * noise(at, seed, 0.2);
}

function reader(cluster: SimulatedCluster, settings: Partial<GroupSpec> = {}): void {
  cluster.addGroup({ id: 'reader', topics: [TOPIC], ...settings });
}

function nightlyBatch(cluster: SimulatedCluster, seed: number, failsOnDay: number | null): void {
  cluster.addTopic({ name: TOPIC, writeRate: busy(seed), retentionMs: 36 * HOUR });
  const nightly = everyDay(2, HOUR, 12_000, 0);
  const failsAt = WATCH_FROM + (failsOnDay ?? Infinity) * DAY;
  reader(cluster, { readRate: during(failsAt, failsAt + DAY, 0, nightly) });
}

const REPLAYS = 25;

export const SCENARIOS: readonly Scenario[] = [
  {
    name: 'Daily traffic cycles, time limit',
    expectation: 'quiet',
    stage(cluster, seed) {
      cluster.addTopic({ name: TOPIC, writeRate: busy(seed) });
      reader(cluster, { readRate: 300 });
    },
  },
  {
    name: 'Daily traffic cycles, size limit',
    expectation: 'quiet',
    stage(cluster, seed) {
      cluster.addTopic({ name: TOPIC, writeRate: busy(seed, 0.9), retentionBytes: 8 * GIB });
      reader(cluster, { readRate: 400 });
    },
  },
  {
    name: 'An idle topic',
    expectation: 'quiet',
    stage(cluster) {
      const everyTenDays = (at: number): number => ((at - START) % (10 * DAY) < MINUTE ? 1 : 0);
      cluster.addTopic({ name: TOPIC, writeRate: everyTenDays });
      reader(cluster);
    },
  },
  {
    name: 'A one-hour window',
    expectation: 'quiet',
    stage(cluster, seed) {
      cluster.addTopic({ name: TOPIC, writeRate: busy(seed), retentionMs: HOUR, segmentMs: 10 * MINUTE });
      reader(cluster, { commitIntervalMs: MINUTE });
    },
  },
  {
    name: 'Commits every 10 minutes',
    expectation: 'quiet',
    stage(cluster, seed) {
      cluster.addTopic({ name: TOPIC, writeRate: busy(seed), retentionMs: HOUR, segmentMs: 10 * MINUTE });
      reader(cluster, { commitIntervalMs: 10 * MINUTE, type: 'manual' });
    },
  },
  {
    name: 'A nightly batch on 36 hours of retention',
    expectation: 'routine',
    stage: (cluster, seed) => nightlyBatch(cluster, seed, null),
  },
  {
    name: 'A group hovering at the warning line',
    expectation: 'steady',
    stage(cluster, seed) {
      cluster.addTopic({ name: TOPIC, writeRate: 200, retentionMs: DAY });
      // Stopped for half the window, then at the writers' pace, give or take: about an hour either side of the line.
      const hovering = (at: number): number => 200 * dailyCycle(at, 0.2) * noise(at, seed, 0.3);
      const stoppedAt = WATCH_FROM + HOUR;
      reader(cluster, {
        members: 1,
        readRate: during(START, stoppedAt, 1000, during(stoppedAt, stoppedAt + 13 * HOUR, 0, hovering)),
      });
    },
  },
  {
    name: `${REPLAYS} replays from the start`,
    expectation: 'replays',
    stage(cluster, seed) {
      cluster.addTopic({ name: TOPIC, writeRate: busy(seed) });
      const group = cluster.addGroup({ id: 'reader', topics: [TOPIC], readRate: 8000 });
      for (let replay = 0; replay < REPLAYS; replay++) {
        const at = WATCH_FROM + (replay + noise(replay * DAY, seed, 0.4)) * 26 * HOUR;
        cluster.schedule(Math.round(at), () => group.seek('earliest'));
      }
    },
  },
  {
    name: 'A reader 5% too slow',
    expectation: 'loss',
    stage(cluster, seed) {
      const writeRate = busy(seed);
      cluster.addTopic({ name: TOPIC, writeRate, retentionMs: DAY });
      reader(cluster, { readRate: during(START, WATCH_FROM, 1000, (at) => 0.95 * writeRate(at)) });
    },
  },
  {
    name: 'A nightly batch that fails once',
    expectation: 'loss',
    stage: (cluster, seed) => nightlyBatch(cluster, seed, 12),
  },
  {
    name: 'Weekly bulk loads under a size limit',
    expectation: 'loss',
    stage(cluster, seed) {
      const calm = busy(seed);
      const loading = (at: number): boolean => at > WATCH_FROM && (at - START) % WEEK < 2 * HOUR;
      cluster.addTopic({
        name: TOPIC,
        writeRate: (at) => (loading(at) ? 4000 : calm(at)),
        retentionBytes: 12 * GIB,
      });
      reader(cluster, { readRate: 1000 });
    },
  },
];
