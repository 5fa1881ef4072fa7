/**
 * How long an agent has itself watched a lease go unrenewed. The row alone cannot tell: after an outage, a failover or a
 * step of the database's clock, a live holder's lease looks expired too.
 */
export class Vigil {
  /** A lease that has expired at first sight is free at once. */
  private since = Number.NEGATIVE_INFINITY;
  private last: { renewedAt: number; answeredAt: number; late: boolean } | null = null;
  private failed = false;

  /** True from a try that failed until the next answer. */
  get interrupted(): boolean {
    return this.failed;
  }

  interrupt(): void {
    this.failed = true;
  }

  /** `askedAt` is by `performance.now()`. Tries follow each other after a quarter of `ttlMs`. */
  see(renewedAt: number, askedAt: number, ttlMs: number): void {
    const { last } = this;
    const answeredAt = performance.now();
    const dueAt = Math.min(askedAt, (last?.answeredAt ?? askedAt) + ttlMs / 4);
    // A hang or a freeze raises no error. Only the first late answer counts, or nobody could take over on a slow server.
    const late = answeredAt - dueAt > ttlMs / 4;
    const changed = last !== null && last.renewedAt !== renewedAt;
    if (this.failed || changed || (late && !last?.late)) this.since = answeredAt;
    this.last = { renewedAt, answeredAt, late };
    this.failed = false;
  }

  unrenewedForMs(): number {
    return performance.now() - this.since;
  }
}
