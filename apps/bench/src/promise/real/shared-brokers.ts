import { groupBy, MINUTE, SECOND } from '@tideline/core';
import { type LabKafka, startKafka } from '@tideline/lab';
import type { WorldPlan } from '../plan';
import { COMMIT_RETENTION_MS, prefixOf } from './fit-plan';
import { shrunk } from './shrink';

const REMOTE_TIER = { leastReadMs: 1, mostReadMs: 10 };

export function usesTransactions({ topics, actions }: WorldPlan): boolean {
  return topics.some(({ transactional }) => transactional) || actions.some(({ kind }) => kind === 'abort');
}

/** The check interval is the whole broker's, and one transaction shows to all who use it. */
function needsOf(plan: WorldPlan): string {
  return `${plan.retentionCheckIntervalMs} ${usesTransactions(plan)}`;
}

/** A cluster of one broker for each set of worlds that can share it. Each world's Tideline is a user of its own. */
export class SharedBrokers {
  private readonly running = new Map<string, LabKafka>();

  async start(plans: readonly WorldPlan[]): Promise<void> {
    for (const [needs, alike] of groupBy(plans, needsOf)) {
      const properties = {
        'log.retention.check.interval.ms': shrunk(alike[0].retentionCheckIntervalMs),
        'offsets.retention.minutes': shrunk(COMMIT_RETENTION_MS) / MINUTE,
        'remote.log.manager.task.interval.ms': shrunk(30 * SECOND),
      };
      const isTiered = alike.some(({ topics }) => topics.some(({ tiered }) => tiered));
      this.running.set(
        needs,
        await startKafka({ users: alike.map(prefixOf), properties, tiered: isTiered && REMOTE_TIER }),
      );
    }
  }

  of(plan: WorldPlan): LabKafka {
    const kafka = this.running.get(needsOf(plan));
    if (!kafka) throw new Error(`No broker was started for world ${plan.seed}`);
    return kafka;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.running.values()].map((kafka) => kafka.stop()));
  }
}
