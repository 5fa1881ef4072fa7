import type { Sql } from '../database/database';
import { WentBackError } from '../database/errors';
import type { ClusterLeases } from '../leases/leases';
import type { HeldState, Lease, PollRecord, SavedPoll } from '../types/writes';
import { ClusterCursor } from './cluster-cursor';
import { importPolls } from './import-polls';
import { rewrite } from './rewrite';
import { writePoll } from './save-poll';

/** An import holds this many series and partitions, summed over its polls, before it writes them. */
const IMPORT_BATCH_SIZE = 30_000;

function sizeOf({ assessment: { topics, subscriptions } }: PollRecord): number {
  return [...topics, ...subscriptions].reduce((size, { partitions }) => size + 1 + partitions.length, 1);
}

export async function readLastPoll(sql: Sql, { clusterId }: Lease): Promise<number> {
  const [row] = await sql.query<{ lastPoll: number }>('SELECT "lastPoll" FROM "Cluster" WHERE "id" = ?', [
    clusterId,
  ]);
  return row?.lastPoll ?? 0;
}

export class PollWriter {
  private readonly cursors = new Map<number, ClusterCursor>();

  constructor(private readonly leases: ClusterLeases) {}

  async save(lease: Lease, poll: PollRecord): Promise<SavedPoll> {
    const startedAt = performance.now();
    const { held, follows } = poll;
    if (held) this.cursors.delete(lease.clusterId);
    const saved = await this.withCursor(lease, async (tx, cursor) => {
      if (held) await rewrite(tx, lease, held);
      else if (follows !== undefined && this.isBehind(lease, cursor.lastPoll, follows))
        throw new WentBackError();
      return writePoll(tx, lease, cursor, poll, startedAt);
    });
    if (held) this.leases.regained.delete(lease.cluster);
    return saved;
  }

  rewriteIfBehind(lease: Lease, follows: number, held: () => HeldState): Promise<boolean> {
    return this.leases.fenced(lease, async (tx) => {
      const isBehind = this.isBehind(lease, await readLastPoll(tx, lease), follows);
      if (isBehind) await rewrite(tx, lease, held());
      return isBehind;
    });
  }

  async import(lease: Lease, polls: AsyncIterable<PollRecord> | Iterable<PollRecord>): Promise<void> {
    const waiting: PollRecord[] = [];
    let size = 0;
    const importAllButLast = (): Promise<void> => {
      const batch = waiting.splice(0, waiting.length - 1);
      return this.withCursor(lease, (tx, cursor) => importPolls(tx, lease, cursor, batch));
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

  private async withCursor<T>(
    lease: Lease,
    work: (tx: Sql, cursor: ClusterCursor) => Promise<T>,
  ): Promise<T> {
    const kept = this.cursors.get(lease.clusterId);
    this.cursors.delete(lease.clusterId);
    const { cursor, result } = await this.leases.fenced(lease, async (tx) => {
      const opened = await ClusterCursor.open(tx, lease, kept);
      return { cursor: opened, result: await work(tx, opened) };
    });
    this.cursors.set(lease.clusterId, cursor);
    return result;
  }
}
