import { syncBuiltinESMExports } from 'node:module';
import timerPromises from 'node:timers/promises';

const realImmediate = setImmediate;
const RealDate = Date;

const LONGEST_DELAY_MS = 2 ** 31 - 1;
const MOST_TURNS_AT_ONE_INSTANT = 100_000;
/** Node runs all promise callbacks between two immediates, so many steps can share one turn of its loop. */
const STEPS_PER_TURN = 64;

class Timer {
  dueAt = 0;

  constructor(
    readonly fire: () => void,
    readonly everyMs: number | null,
  ) {}

  unref(): this {
    return this;
  }
}

/** Node waits a millisecond at least. Without that, a loop that sleeps for the rest of one would never see it pass. */
function delayOf(ms = 0): number {
  return ms >= 1 && ms <= LONGEST_DELAY_MS ? Math.trunc(ms) : 1;
}

/** Replaces the process's clocks and timers for good, so that the agent's own loops run on simulated time. */
export class SimulatedTime {
  private static only: SimulatedTime | null = null;
  private origin = 0;
  private now = 0;
  /** The next to fire comes last. */
  private timers: Timer[] = [];
  private immediates: (() => void)[] = [];
  private turnsAtThisInstant = 0;

  /** Whatever waited for a timer until now is forgotten. */
  static startAt(now: number): SimulatedTime {
    SimulatedTime.only ??= new SimulatedTime();
    const time = SimulatedTime.only;
    time.dropTimers();
    time.origin = now;
    time.moveTo(now);
    return time;
  }

  private constructor() {
    const now = (): number => this.now;
    const timerOf =
      (repeats: boolean) =>
      (fire: (...args: unknown[]) => void, ms?: number, ...args: unknown[]): Timer => {
        const timer = new Timer(args.length > 0 ? () => fire(...args) : fire, repeats ? delayOf(ms) : null);
        return this.schedule(timer, delayOf(ms));
      };
    const clear = (timer: Timer): void => {
      const index = this.timers.lastIndexOf(timer);
      if (index >= 0) this.timers.splice(index, 1);
    };
    Object.assign(globalThis, {
      Date: class extends RealDate {
        static override now = now;

        constructor(...args: unknown[]) {
          super(...((args.length > 0 ? args : [now()]) as [number]));
        }
      },
      setTimeout: timerOf(false),
      setInterval: timerOf(true),
      clearTimeout: clear,
      clearInterval: clear,
      setImmediate: (fire: () => void) => void this.immediates.push(fire),
    });
    performance.now = () => this.now - this.origin;
    Object.assign(timerPromises, {
      setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
      setImmediate: () => new Promise((resolve) => setImmediate(resolve)),
    });
    syncBuiltinESMExports();
  }

  /** Fires the timers up to a time in their order, and after each lets all that it started come to rest. */
  runUntil(at: number, afterEach: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      let stepsLeft = 0;
      let ended = false;
      const step = (): void => {
        if (ended) return;
        try {
          afterEach();
          ended = !this.fireNext(at);
          if (ended) resolve();
          else if (--stepsLeft === 0) queueSteps();
        } catch (error) {
          ended = true;
          reject(error);
        }
      };
      const queueSteps = (): void => {
        for (; stepsLeft < STEPS_PER_TURN; stepsLeft++) realImmediate(step);
      };
      queueSteps();
    });
  }

  /** Whatever waits for a timer never goes on, as when its process is killed. */
  dropTimers(): void {
    this.timers = [];
    this.immediates = [];
  }

  /** False if nothing more is due by `until`, which is then the time. */
  private fireNext(until: number): boolean {
    if (++this.turnsAtThisInstant > MOST_TURNS_AT_ONE_INSTANT)
      throw new Error(`Time stands still after ${this.now - this.origin} ms: a loop never sleeps.`);
    const immediate = this.immediates.shift();
    if (immediate) {
      immediate();
      return true;
    }
    const timer = this.timers.at(-1);
    if (!timer || timer.dueAt > until) {
      this.moveTo(Math.max(this.now, until));
      return false;
    }
    this.timers.pop();
    this.moveTo(timer.dueAt);
    if (timer.everyMs !== null) this.schedule(timer, timer.everyMs);
    timer.fire();
    return true;
  }

  private moveTo(now: number): void {
    if (now !== this.now) this.turnsAtThisInstant = 0;
    this.now = now;
  }

  /** Of timers that are due together, the one that was set first fires first. */
  private schedule(timer: Timer, delayMs: number): Timer {
    const { timers } = this;
    timer.dueAt = this.now + delayMs;
    let index = timers.length;
    for (; index > 0 && (timers[index - 1] as Timer).dueAt <= timer.dueAt; index--)
      timers[index] = timers[index - 1] as Timer;
    timers[index] = timer;
    return timer;
  }
}
