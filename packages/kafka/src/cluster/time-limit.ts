/** A moment on the monotonic clock, so that a stepping wall clock neither shortens nor stretches a read. */
export class TimeLimit {
  private readonly at: number;

  constructor(inMs: number) {
    this.at = performance.now() + inMs;
  }

  get remainingMs(): number {
    return Math.max(0, Math.round(this.at - performance.now()));
  }

  /** An earlier time limit for one step, which leaves the rest of the time to the steps after it. */
  share(fraction: number): TimeLimit {
    return new TimeLimit(this.remainingMs * fraction);
  }

  orSooner(other: TimeLimit | undefined): TimeLimit {
    return other && other.at < this.at ? other : this;
  }
}
