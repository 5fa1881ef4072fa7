/** Records of one batch that a consumer is given. */
interface Written {
  from: number;
  to: number;
  timestamp: number;
}

/** One partition, as the broker's answers to the world's own clients have shown it. */
export class TrueLog {
  start = 0;
  end = 0;
  /** The furthest that anyone has asked to delete. */
  deletedUpTo = 0;
  /** Oldest first. Markers and aborted records are the gaps. */
  private readonly written: Written[] = [];

  constructor(
    readonly topic: string,
    readonly partition: number,
  ) {}

  add(batch: Written): void {
    this.written.push(batch);
  }

  /** From the first record to the last among those offsets; null if they hold none. */
  recordsIn(
    from: number,
    to: number,
  ): { from: number; to: number; oldestAt: number; newestAt: number } | null {
    const first = this.written.find((batch) => batch.to > from);
    const last = this.written.findLast((batch) => batch.from < to);
    if (from >= to || !first || !last || first.from > last.from) return null;
    return {
      from: Math.max(from, first.from),
      to: Math.min(to, last.to),
      oldestAt: first.timestamp,
      newestAt: last.timestamp,
    };
  }
}
