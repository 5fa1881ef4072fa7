import { judgeWorld } from '../oracle';
import type { Judgement } from '../oracle/judgement';
import type { WorldPlan } from '../plan';
import { fitPlan } from './fit-plan';
import { type RealRun, runWorld } from './run-world';
import { SharedBrokers } from './shared-brokers';
import { SHRINK } from './shrink';

export interface RealWorld extends RealRun {
  judgement: Judgement;
  /** What the broker could not do of the plan. */
  dropped: string[];
}

export interface RealPlayOptions {
  atOnce: number;
  onWorld(world: RealWorld): void;
  /** The other worlds go on. */
  onFailure(seed: number, error: unknown): void;
}

export async function playOnBroker(
  plans: readonly WorldPlan[],
  { atOnce, onWorld, onFailure }: RealPlayOptions,
): Promise<void> {
  // The longest first, so that the run does not end with one of them alone.
  const waiting = plans.map(fitPlan).sort((a, b) => b.plan.lengthMs - a.plan.lengthMs);
  const brokers = new SharedBrokers();
  const playSome = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const { plan, dropped } = next;
      try {
        const run = await runWorld(plan, brokers.of(plan));
        const judgement = judgeWorld(run.trace);
        const noticesMs = judgement.noticesMs.map((ms) => ms * SHRINK);
        onWorld({ ...run, dropped, judgement: { ...judgement, noticesMs } });
      } catch (error) {
        onFailure(plan.seed, error);
      }
    }
  };
  try {
    await brokers.start(waiting.map(({ plan }) => plan));
    await Promise.all(Array.from({ length: Math.min(atOnce, waiting.length) }, playSome));
  } finally {
    await brokers.stop();
  }
}
