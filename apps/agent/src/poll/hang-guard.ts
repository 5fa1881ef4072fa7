import { DatabaseError } from '@tideline/store';

const TICK_MS = 100;

export class OverdueError extends DatabaseError {
  constructor() {
    super('The database does not answer.');
  }
}

/**
 * Makes a database that hangs look like one that refuses. Work that falls silent is not cut off, since it may only be
 * slow: its caller stops waiting, and no more is started until it ends.
 */
export class HangGuard {
  private overdue = 0;
  /** Says more than that there is no answer, such as that the database is locked. */
  private lateFailure: unknown = null;

  /** The wait starts anew whenever `progress` changes. */
  constructor(
    private readonly silenceMs: number,
    private readonly progress: () => number = () => 0,
  ) {}

  /** `ifLate` follows work that succeeds after this has thrown. */
  async run<T>(work: () => Promise<T>, ifLate?: () => unknown): Promise<T> {
    if (this.overdue === 0) {
      const working = work();
      if (await this.endsBeforeSilence(working)) {
        this.lateFailure = null;
        return working;
      }
      void this.follow(working.then(ifLate));
    }
    throw this.lateFailure ?? new OverdueError();
  }

  private async follow(working: Promise<unknown>): Promise<void> {
    this.overdue += 1;
    this.lateFailure = await working.then(
      () => null,
      (error: unknown) => error,
    );
    this.overdue -= 1;
  }

  /** Counts ticks, not time: an agent that was frozen must first hear whether it still has its lease. */
  private endsBeforeSilence(working: Promise<unknown>): Promise<boolean> {
    return new Promise((resolve) => {
      let seen = this.progress();
      let silentMs = 0;
      const end = (inTime: boolean): void => {
        clearInterval(ticks);
        resolve(inTime);
      };
      const ticks = setInterval(() => {
        const progress = this.progress();
        silentMs = progress === seen ? silentMs + TICK_MS : 0;
        seen = progress;
        if (silentMs >= this.silenceMs) end(false);
      }, TICK_MS);
      const ended = (): void => end(true);
      working.then(ended, ended);
    });
  }
}
