import { join } from 'node:path';
import { startPostgres } from '@tideline/store/testing';
import { count, type Findings, MEGABYTE, megabytes, type Row, type Run } from '../../harness/benchmark';
import { median, percentile } from '../../harness/statistics';
import { type Answer, AT_ONCE, KEPT_PATHS, measureReports, type ReportsResult } from './measure';

const REPEAT_TARGET_MS = 200;
const MEMORY_TARGET_BYTES = 400 * MEGABYTE;

function findingsOf(database: string, subscriptions: number, result: ReportsResult): Findings {
  const { answers, idleRssBytes, peakRssBytes } = result;
  const timesOf = (path: string, kind: Answer['kind']): number[] =>
    answers.filter((one) => one.path === path && one.kind === kind).map(({ ms }) => ms);
  const failures = answers.filter(({ ok }) => !ok).length;
  const repeats = KEPT_PATHS.map((path): Row => {
    const p95Ms = percentile(timesOf(path, 'repeat'), 0.95);
    return {
      work: `${path} again at ${count(subscriptions)} subscriptions, ${database}, 95%`,
      measured: `${Math.round(p95Ms)} ms`,
      baseline: `${Math.round(median(timesOf(path, 'first')))} ms after a poll`,
      target: `under ${REPEAT_TARGET_MS} ms`,
      met: p95Ms < REPEAT_TARGET_MS,
    };
  });
  const memory: Row = {
    work: `Peak memory of the web process, ${AT_ONCE} requests at once, ${database}`,
    measured: `${megabytes(peakRssBytes)}, ${failures} failed`,
    baseline: `${megabytes(idleRssBytes)} idle`,
    target: `under ${megabytes(MEMORY_TARGET_BYTES)}, none failed`,
    met: peakRssBytes < MEMORY_TARGET_BYTES && failures === 0,
  };
  const notes = [...new Map(answers.map(({ path, bytes }) => [path, bytes]))].map(
    ([path, bytes]) =>
      `${database}, ${path}: ${megabytes(bytes)}; ${Math.round(median(timesOf(path, 'first')))} ms alone, ` +
      `${Math.round(Math.max(...timesOf(path, 'crowd')))} ms for the last of ${AT_ONCE}`,
  );
  return { rows: [...repeats, memory], notes };
}

export async function benchReports({ small, folder, progress }: Run): Promise<Findings> {
  const subscriptions = small ? 200 : 10_000;
  const on = async (database: string, url: string): Promise<Findings> => {
    progress(`Timing requests on ${database}`);
    return findingsOf(database, subscriptions, await measureReports(url, subscriptions));
  };
  const postgres = await startPostgres();
  try {
    const both = [
      await on('SQLite', `file:${join(folder, 'tideline.db')}`),
      await on('PostgreSQL', await postgres.createDatabase()),
    ];
    return { rows: both.flatMap(({ rows }) => rows), notes: both.flatMap(({ notes }) => notes) };
  } finally {
    await postgres.stop();
  }
}
