import { HOUR } from '@tideline/core';
import { batches, insertRows, type SqlRow } from '../database/bulk';
import type { Sql } from '../database/database';
import type { Lease, PollRecord } from '../types/writes';
import type { ClusterWriter, Sample } from './cluster-writer';
import { writeRecords } from './records';
import { groupByHour, type SeriesPoll, writeChunks, writeRollups } from './write-hours';

function seriesPoll({ series, totals, partitions }: Sample): SeriesPoll {
  return { seriesId: series.id, kind: series.kind, totals, partitions };
}

/** Writes polls straight into sealed history, with no heads and no current rows. */
export async function importPolls(
  tx: Sql,
  lease: Lease,
  writer: ClusterWriter,
  polls: readonly PollRecord[],
): Promise<void> {
  const samples: SeriesPoll[] = [];
  const pollRows: SqlRow[] = [];
  for (const poll of polls) {
    for (const sample of await writer.begin(tx, poll, 'past')) samples.push(seriesPoll(sample));
    const { sample, pollRow } = writer.end(poll, poll.elapsedMs, true);
    samples.push(seriesPoll(sample));
    pollRows.push(pollRow);
  }
  for (const hours of batches(groupByHour(samples))) {
    // The roll-up of an hour with a single poll says all that a chart could take from its chunk.
    const detailed = hours.filter(({ totals }) => totals.intervals.some((intervalMs) => intervalMs < HOUR));
    await writeChunks(tx, detailed);
    await writeRollups(tx, hours);
  }
  await insertRows(tx, 'Poll', pollRows);
  await writeRecords(tx, lease, polls);
  await writer.writeState(tx);
}
