import { SimulatedCluster, type SimulatedClusterOptions } from '@tideline/lab/simulated';
import { type ClusterAssessment, SECOND } from '../index';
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
}
