import type { Sql } from '../database/database';
import { WentBackError } from '../database/errors';
import type { Leases } from '../leases/leases';
import type { HeldState, Lease, PollRecord, SavedPoll } from '../types/writes';
import { ClusterWriter } from './cluster-writer';
import { importPolls } from './import-polls';
import { rewrite } from './rewrite';
import { writePoll } from './save-poll';

/** An import holds this many series and partitions, summed over its polls, before it writes them. */
const IMPORT_BATCH_SIZE = 30_000;

function sizeOf({ assessment: { topics, subscriptions } }: PollRecord): number {
  return [...topics, ...subscriptions].reduce((size, { partitions }) => size + 1 + partitions.length, 1);
}

/** The number of the cluster's latest poll; 0 before the first. */
export async function readLastPoll(sql: Sql, { clusterId }: Lease): Promise<number> {
  const [row] = await sql.query<{ lastPoll: number }>('SELECT "lastPoll" FROM "Cluster" WHERE "id" = ?', [
    clusterId,
  ]);
  return row?.lastPoll ?? 0;
}

export class PollWriter {
  private readonly writers = new Map<number, ClusterWriter>();

  constructor(private readonly leases: Leases) {}

  /** All or nothing. Throws `LeaseLostError` once another agent has taken the cluster. */
  async save(lease: Lease, poll: PollRecord): Promise<SavedPoll> {
    const startedAt = performance.now();
    const { held, follows } = poll;
    if (held) this.writers.delete(lease.clusterId);
    const saved = await this.withWriter(lease, async (tx, writer) => {
      if (held) await rewrite(tx, lease, held);
      else if (follows !== undefined && this.isBehind(lease, writer.lastPoll, follows))
        throw new WentBackError();
      return writePoll(tx, lease, writer, poll, startedAt);
    });
    if (held) this.leases.regained.delete(lease.cluster);
    return saved;
  }

  /** Writes `held()` if the database lacks poll `follows`, and says whether it did. */
  rewriteIfBehind(lease: Lease, follows: number, held: () => HeldState): Promise<boolean> {
    return this.leases.fenced(lease, async (tx) => {
      const isBehind = this.isBehind(lease, await readLastPoll(tx, lease), follows);
      if (isBehind) await rewrite(tx, lease, held());
      return isBehind;
    });
  }

  /**
   * Saves a long run of past polls, oldest first, far faster than one by one. Only the last becomes the current
   * state. It is for filling a new database: a crash leaves it part-filled.
   */
  async import(lease: Lease, polls: AsyncIterable<PollRecord> | Iterable<PollRecord>): Promise<void> {
    const waiting: PollRecord[] = [];
    let size = 0;
    const importAllButLast = (): Promise<void> => {
      const batch = waiting.splice(0, waiting.length - 1);
      return this.withWriter(lease, (tx, writer) => importPolls(tx, lease, writer, batch));
    };
    for await (const poll of polls) {
      waiting.push(poll);
      size += sizeOf(poll);
      if (size < IMPORT_BATCH_SIZE || waiting.length === 1) continue;
      await importAllButLast();
      size = 0;
    }
    if (waiting.length > 1) await importAllButLast();
    if (waiting[0]) await this.save(lease, waiting[0]);
  }

  /** Where the lease had to be regained, the holder before may have numbered polls of its own meanwhile. */
  private isBehind(lease: Lease, lastPoll: number, follows: number): boolean {
    return lastPoll < follows || this.leases.regained.has(lease.cluster);
  }

  private async withWriter<T>(
    lease: Lease,
    work: (tx: Sql, writer: ClusterWriter) => Promise<T>,
  ): Promise<T> {
    const kept = this.writers.get(lease.clusterId);
    this.writers.delete(lease.clusterId);
    const { writer, result } = await this.leases.fenced(lease, async (tx) => {
      const opened = await ClusterWriter.open(tx, lease, kept);
      return { writer: opened, result: await work(tx, opened) };
    });
    this.writers.set(lease.clusterId, writer);
    return result;
  }
}
