import {
  type GroupSpec,
  SimulatedCluster,
  type SimulatedClusterOptions,
  type TopicSpec,
} from '@tideline/lab/simulated';
import { type ClusterAssessment, type ClusterSnapshot, HOUR, MINUTE, SECOND, WEEK } from '../index';
import { Watch, type WatchOptions } from './watch';

/** A Monday at midnight, UTC. */
export const START = Date.UTC(2026, 0, 5);

/** A watch on a simulated cluster of its own, which it moves through time. */
export class SimulatedWatch extends Watch {
  readonly cluster: SimulatedCluster;

  constructor(cluster: Partial<SimulatedClusterOptions> = {}, options: Partial<WatchOptions> = {}) {
    const simulated = new SimulatedCluster({ startAt: START, ...cluster });
    super(simulated, { intervalMs: 30 * SECOND, ...options });
    this.cluster = simulated;
  }

  /** Time passes with nobody watching. */
  skip(durationMs: number): void {
    this.cluster.advanceTo(this.cluster.now + durationMs);
  }

  async run(durationMs: number, afterPoll?: (assessment: ClusterAssessment) => void): Promise<void> {
    const endsAt = this.cluster.now + durationMs;
    while (this.cluster.now < endsAt) {
      this.skip(this.options.intervalMs);
      const assessment = await this.poll();
      afterPoll?.(assessment);
    }
  }

  /** Changes each snapshot from now on. */
  tamper(change: (snapshot: ClusterSnapshot) => void): void {
    const read = this.cluster.read.bind(this.cluster);
    this.cluster.read = async (request) => {
      const snapshot = await read(request);
      change(snapshot);
      return snapshot;
    };
  }
}

/** Group `billing` on topic `orders`, which has Kafka's default settings and 100 kB a second in each partition. */
export function stageDefaults(
  topic: Partial<TopicSpec> = {},
  group: Partial<GroupSpec> = {},
  cluster: Partial<SimulatedClusterOptions> = {},
  intervalMs = 30 * SECOND,
) {
  const watch = new SimulatedWatch(cluster, { intervalMs });
  const orders = watch.cluster.addTopic({ name: 'orders', writeRate: 100, ...topic });
  const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'], ...group });
  return { watch, orders, billing, now: () => watch.subscription('billing') };
}

/** The same two weeks on, with short segments, and with a group that stopped `stoppedMs` ago. */
export async function stageStopped(
  topic: Partial<TopicSpec>,
  stoppedMs: number,
  cluster: Partial<SimulatedClusterOptions> = {},
) {
  const staged = stageDefaults({ segmentMs: 10 * MINUTE, ...topic }, {}, cluster, MINUTE);
  const { watch, billing } = staged;
  watch.skip(2 * WEEK - stoppedMs - 2 * HOUR);
  await watch.run(2 * HOUR);
  if (stoppedMs > 0) billing.set({ readRate: 0 });
  await watch.run(stoppedMs);
  return staged;
}
