import { syncBuiltinESMExports } from 'node:module';
import { install } from '@sinonjs/fake-timers';

const realImmediate = setImmediate;

/** Replaces the process's clocks and timers, so that the agent's own loops run on simulated time. */
export class SimulatedTime {
  private readonly clock: ReturnType<typeof install>;

  constructor(now: number) {
    this.clock = install({
      now,
      toFake: [
        'Date',
        'performance',
        'setTimeout',
        'clearTimeout',
        'setInterval',
        'clearInterval',
        'setImmediate',
      ],
    });
    syncBuiltinESMExports();
  }

  /** Fires the timers up to a time in their order, and after each lets all that it started come to rest. */
  async runUntil(at: number, afterEach: () => void): Promise<void> {
    let arrived = false;
    setTimeout(() => {
      arrived = true;
    }, at - Date.now());
    while (!arrived) {
      await new Promise((resolve) => realImmediate(resolve));
      afterEach();
      this.clock.next();
    }
    await new Promise((resolve) => realImmediate(resolve));
  }

  /** Whatever waits for a timer never goes on, as when its process is killed. */
  dropTimers(): void {
    for (const timer of [...(this.clock.timers?.values() ?? [])]) {
      if (timer.immediate) this.clock.clearImmediate(timer.id as never);
      else this.clock.clearTimeout(timer.id as never);
    }
  }

  end(): void {
    this.clock.uninstall();
    syncBuiltinESMExports();
  }
}
