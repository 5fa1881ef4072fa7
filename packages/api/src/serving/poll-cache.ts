import pLimit from 'p-limit';

/** Keeps the latest value under each name. Callers share it, so it must not depend on who asks. */
export class PollCache<Value> {
  private readonly latest = new Map<string, { version: string; value: Promise<Value> }>();
  /** A build holds a whole poll in memory. */
  private readonly inTurn = pLimit(1);

  /** Builds anew when anything in `inputs` has changed, and after a failure. */
  get(name: string, inputs: unknown, build: () => Promise<Value>): Promise<Value> {
    const version = JSON.stringify(inputs);
    const known = this.latest.get(name);
    if (known?.version === version) return known.value;
    const value = this.inTurn(build);
    this.latest.set(name, { version, value });
    value.catch(() => this.latest.delete(name));
    return value;
  }
}
