import { encodeFrame } from '../codec/frame-codec';
import { insertRows, type SqlRow } from '../database/bulk';
import type { Sql } from '../database/database';
import type { Lease, PollRecord, SavedPoll } from '../types/writes';
import type { ClusterWriter, Sample } from './cluster-writer';
import { writeRecords } from './records';

/** Equal batches reuse one compiled statement, and small ones keep a poll's memory low. */
const BATCH_ROWS = 100;

function headRow({ clusterId }: Lease, poll: number, { series, totals, partitions }: Sample): SqlRow {
  return {
    clusterId,
    poll,
    seriesId: series.id,
    totals: encodeFrame(totals),
    partitions: partitions && encodeFrame(partitions),
  };
}

/** The rows of the next few samples, by table. */
function nextRows(
  lease: Lease,
  poll: number,
  samples: Iterator<Sample>,
): Record<'heads' | 'topics' | 'subscriptions', SqlRow[]> {
  const rows: ReturnType<typeof nextRows> = { heads: [], topics: [], subscriptions: [] };
  while (rows.heads.length < BATCH_ROWS) {
    const { done, value: sample } = samples.next();
    if (done) break;
    rows.heads.push(headRow(lease, poll, sample));
    if (sample.currentRow)
      (sample.series.kind === 'topic' ? rows.topics : rows.subscriptions).push(sample.currentRow);
  }
  return rows;
}

/** `startedAt` is when saving began, by `performance.now()`. */
export async function writePoll(
  tx: Sql,
  lease: Lease,
  writer: ClusterWriter,
  poll: PollRecord,
  startedAt: number,
): Promise<SavedPoll> {
  const samples = await writer.begin(tx, poll, 'current');
  for (;;) {
    const { heads, topics, subscriptions } = nextRows(lease, writer.lastPoll, samples);
    if (heads.length === 0) break;
    await insertRows(tx, 'Head', heads);
    await insertRows(tx, 'CurrentTopic', topics, ['seriesId']);
    await insertRows(tx, 'CurrentSubscription', subscriptions, ['seriesId']);
  }
  await writer.writeGroups(tx, poll.assessment.groups);
  await writeRecords(tx, lease, [poll]);

  const durationMs = Math.round(poll.elapsedMs + performance.now() - startedAt);
  const { sample, pollRow } = writer.end(poll, durationMs, false);
  await insertRows(tx, 'Head', [headRow(lease, writer.lastPoll, sample)]);
  await insertRows(tx, 'Poll', [pollRow]);
  await writer.writeState(tx);
  return { number: writer.lastPoll, durationMs };
}
