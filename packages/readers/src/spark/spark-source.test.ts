import { linkSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { SparkSettings } from '@tideline/core';
import { temporaryFolder } from '@tideline/testing';
import { describe, expect, it } from 'vitest';
import type { Findings } from '../source';
import { MOST_MATCHES } from './find-folders';
import { type Files, SPARK_VERSIONS, settingsFor, summaryOf, writeFiles, writtenBy } from './fixtures';
import { localStorage } from './local-storage';
import { readQueries, sparkSource } from './spark-source';
import { MOST_ENTRIES, MOST_FILE_BYTES, type Storage } from './storage';

const signal = new AbortController().signal;
const SPARK_4 = writtenBy('4.3.0');
const COMMIT = SPARK_4['planned/commits/0'] ?? '';
const SECOND_BATCH = SPARK_4['planned/offsets/1'] ?? '';
const AT_START = 'orders-0@0 orders-1@0';
const AFTER_FIRST = 'orders-0@20 orders-1@20';
const AFTER_SECOND = 'orders-0@40 orders-1@40';

function folderWith(changes: Files = {}): string {
  return writeFiles(temporaryFolder(), { ...SPARK_4, ...changes });
}

function read(path: string, more?: Partial<SparkSettings>): Promise<Findings> {
  return sparkSource(settingsFor(path, more)).read(signal);
}

async function summaryAt(folder: string, query = 'planned', more?: Partial<SparkSettings>): Promise<string> {
  return (await read(join(folder, query), more)).readers.map(summaryOf).join();
}

/** The local disk, with a call before each use. */
function watched(before: (path: string) => void): Storage {
  const storage = localStorage();
  return {
    list(path) {
      before(path);
      return storage.list(path, signal);
    },
    read(path) {
      before(path);
      return storage.read(path, signal);
    },
  };
}

describe.each(SPARK_VERSIONS)('a checkpoint of Spark %s', (version) => {
  it.each([
    ['is at the last committed batch, not the last planned', 'planned', AFTER_FIRST],
    ['is at its starting offsets before the first commit', 'never-committed', `${AT_START} refunds-0@5`],
    ['takes the source further behind, and passes over other kinds', 'mixed', `${AFTER_FIRST} refunds-0@30`],
    [
      'is at the end after AvailableNow, with old batches purged',
      'available-now',
      'orders-0@100 orders-1@100',
    ],
    ['is where a restart would begin under async progress tracking', 'async', AFTER_FIRST],
    ['is at the last epoch of a continuous query', 'continuous', 'refunds-0@30'],
  ])('%s', async (_behaviour, query, expected) => {
    expect(await summaryAt(writeFiles(temporaryFolder(), writtenBy(version)), query)).toBe(expected);
  });
});

describe('one checkpoint', () => {
  it('is a Spark reader under the name of its entry', async () => {
    expect(await read(join(folderWith(), 'planned'))).toMatchObject({
      readers: [{ name: 'lake', readerType: 'spark', state: 'Batch 0 committed', error: null }],
      error: null,
    });
  });

  it('guards a named source that was added after the last commit from its start', async () => {
    expect(await summaryAt(folderWith(), 'named-sources')).toBe(`${AFTER_SECOND} refunds-0@5`);
  });

  it('takes the starting offsets of a Kafka source that has no offset in the batch', async () => {
    expect(await summaryAt(folderWith({ 'planned/offsets/0': 'v1\n{}\n-' }))).toBe(AT_START);
  });

  it('orders batches by number, and keeps large offsets exact', async () => {
    const folder = folderWith({
      'planned/commits/9': COMMIT,
      'planned/offsets/9': SECOND_BATCH,
      'planned/commits/10': COMMIT,
      'planned/offsets/10': 'v1\n{}\n{"7":{"0":9007199254740993}}\n',
    });
    expect(await summaryAt(folder)).toBe('7-0@9007199254740993');
  });

  it("passes over other sources' offsets, and their files of any size", async () => {
    const others = [
      '12',
      '{"logOffset":3}',
      '{"metadata":{"streamName":"s"}}',
      '{"a":[1]}',
      '{"a":null}',
      '-',
    ];
    const folder = folderWith({
      'planned/offsets/0': [SPARK_4['planned/offsets/0'], ...others].join('\n'),
      'planned/sources/6/0': `v1\n${'x'.repeat(2 * MOST_FILE_BYTES)}`,
    });
    expect(await summaryAt(folder)).toBe(AFTER_FIRST);
  });

  it('keeps only the topics of this cluster', async () => {
    const folder = folderWith();
    const only = (pattern: string) => ({ topics: { include: [pattern], exclude: [] } });
    expect(await summaryAt(folder, 'mixed', only('ref*'))).toBe('refunds-0@30');
    expect(await summaryAt(folder, 'mixed', only('x'))).toMatch(/picks none .*: orders, refunds$/);
  });

  it('is before the last planned batch when the commits have been deleted', async () => {
    const folder = folderWith();
    rmSync(join(folder, 'available-now/commits'), { recursive: true });
    expect(await summaryAt(folder, 'available-now')).toBe('orders-0@80 orders-1@80');
  });
});

describe('a checkpoint that is being written', () => {
  it('passes over temporary and checksum files', async () => {
    const names = ['.1.6f1c.tmp', '..1.6f1c.tmp.crc', '.1.crc', '1.tmp', '1._COPYING_'];
    const files = Object.fromEntries(names.map((name) => [`planned/commits/${name}`, COMMIT]));
    expect(await summaryAt(folderWith(files))).toBe(AFTER_FIRST);
  });

  it.each(['', 'v', COMMIT.slice(0, -1)])('goes back a batch for the half commit %j', async (half) => {
    expect(await summaryAt(folderWith({ 'planned/commits/1': half }))).toBe(AFTER_FIRST);
    expect(await summaryAt(folderWith({ 'planned/commits/0': half }))).toBe(AT_START);
  });

  it('goes back a batch wherever its offsets are cut short', async () => {
    const folder = folderWith({ 'planned/commits/1': COMMIT });
    expect(await summaryAt(folder)).toBe(AFTER_SECOND);
    const lastLineAt = SECOND_BATCH.lastIndexOf('\n');
    for (
      let length = 0;
      length < SECOND_BATCH.length;
      length += length > 5 && length < lastLineAt - 50 ? 50 : 1
    ) {
      writeFiles(folder, { 'planned/offsets/1': SECOND_BATCH.slice(0, length) });
      expect(await summaryAt(folder)).toBe(AFTER_FIRST);
    }
  });

  it('gives no position while the starting offsets of one source are cut short', async () => {
    const folder = folderWith({ 'never-committed/sources/3/0': '\0v1\n{"ord' });
    expect(await summaryAt(folder, 'never-committed')).toMatch(/missing or cut short/);
  });

  it('looks again when the batches are purged between listing and reading', async () => {
    const query = join(folderWith(), 'available-now');
    const storage = watched((path) => {
      if (!path.endsWith('commits/4')) return;
      for (const log of ['commits', 'offsets']) rmSync(join(query, log), { recursive: true });
      writeFiles(query, { 'commits/9': COMMIT, 'offsets/9': SECOND_BATCH });
    });
    expect((await readQueries(storage, settingsFor(query), signal)).readers.map(summaryOf)).toEqual([
      AFTER_SECOND,
    ]);
  });
});

describe('a checkpoint that cannot be read', () => {
  it.each([
    ['offsets/0', 'v3\n{}\n{}', /offsets\/0 has format version v3, and Tideline reads up to v2/],
    ['commits/0', 'v4\n{}', /commits\/0 has format version v4/],
    ['offsets/0', '<html>', /offsets\/0 is not a file of a Spark checkpoint/],
    ['offsets/0', 'v1\n{}\n{"orders":{"0":-2}}', /gives -2 for orders-0, which is no offset/],
    ['offsets/0', 'v1\n{}\n{"orders":{"0":1.5}}', /gives 1.5 for orders-0/],
    ['commits/7/file', '', /commits\/7 is not a file$/],
  ])('names the fault in %s: %j', async (file, content, error) => {
    const { readers } = await read(join(folderWith({ [`planned/${file}`]: content }), 'planned'));
    expect(readers).toMatchObject([{ positions: null, error: expect.stringMatching(error) }]);
  });

  it('refuses a file or a number of sources past the limit', async () => {
    const large = folderWith({ 'planned/offsets/0': SECOND_BATCH.padEnd(MOST_FILE_BYTES + 1) });
    expect(await summaryAt(large)).toMatch(/larger than the 1(\.0)? MiB/);
    const many = folderWith({ 'planned/offsets/0': `v1\n{}${'\n-'.repeat(101)}` });
    expect(await summaryAt(many)).toMatch(/more than the 100 sources/);
  });

  it('refuses a folder with too many entries', async () => {
    const folder = folderWith();
    const commits = join(folder, 'planned/commits');
    for (let batch = 1; batch <= MOST_ENTRIES; batch++)
      linkSync(join(commits, '0'), join(commits, `${batch}`));
    expect(await summaryAt(folder)).toMatch(/commits holds more than the 20,000 entries/);
  });

  it('does not fall back to the start of an old query whose offsets are gone', async () => {
    const folder = folderWith();
    rmSync(join(folder, 'available-now/offsets'), { recursive: true });
    expect(await summaryAt(folder, 'available-now')).toMatch(/missing or cut short/);
  });

  it.each([
    ['missing', /no Spark checkpoint at .*missing; give the query's checkpointLocation/],
    ['planned/metadata', /no Spark checkpoint/],
    ['', /end the path with \/\*/],
    ['no-kafka', /reads no Kafka topic/],
    ['new', /has written no Kafka offsets yet/],
  ])('says what is wrong with the path %j', async (path, error) => {
    expect(await summaryAt(folderWith({ 'new/metadata': '{"id":"1"}' }), path)).toMatch(error);
  });
});

describe('a path with *', () => {
  const namesAt = async (path: string) => (await read(path)).readers.map(({ name }) => name);

  it('names each query that reads Kafka by the folders that it matched', async () => {
    const folder = folderWith({ 'notes.txt': '', 'empty/file': '' });
    expect(await namesAt(join(folder, '*n*'))).toEqual(
      ['async', 'available-now', 'continuous', 'named-sources', 'never-committed', 'planned'].map(
        (query) => `lake/${query}`,
      ),
    );
    expect(await namesAt(join(folder, 'pl*'))).toEqual(['lake/planned']);
  });

  it('takes several, follows links, and treats no other character as special', async () => {
    const [queries, root] = [folderWith(), temporaryFolder()];
    for (const job of ['eu/a?', 'eu/ab', 'us/a? 2', '.trash/a?']) {
      mkdirSync(join(root, job), { recursive: true });
      symlinkSync(join(queries, 'planned'), join(root, job, 'checkpoint'));
    }
    expect(await namesAt(join(root, '*/a?*/checkpoint'))).toEqual(['lake/eu/a?', 'lake/us/a? 2']);
  });

  it('reads the others beside a query that cannot be read', async () => {
    const { readers, error } = await read(join(folderWith({ 'async/offsets/0': 'v9\n{}\n{}' }), 'a*'));
    expect(error).toBeNull();
    expect(readers).toMatchObject([
      { name: 'lake/async', positions: null, error: expect.stringContaining('v9') },
      { name: 'lake/available-now', error: null },
    ]);
  });

  it('says that queries may be missing when a folder cannot be listed', async () => {
    const root = temporaryFolder();
    symlinkSync(folderWith(), join(root, 'good'));
    symlinkSync(join(root, 'loop'), join(root, 'loop'));
    expect(await read(join(root, '*/pl*'))).toMatchObject({
      readers: [{ name: 'lake/good/planned' }],
      error: expect.stringContaining('loop'),
    });
  });

  it('fails when it finds no query', async () => {
    const folder = folderWith();
    await expect(read(join(folder, 'missing/*'))).rejects.toThrow(/no folder .* matches/);
    await expect(read(join(folder, 'no-*'))).rejects.toThrow(/query that reads Kafka/);
  });

  it('refuses too many matches before it reads any', async () => {
    const names = Array.from({ length: MOST_MATCHES + 1 }, (_, index) => `query-${index}`);
    const storage = { list: async () => names, read: () => expect.unreachable() };
    await expect(readQueries(storage, settingsFor('/jobs/*'), signal)).rejects.toThrow(
      /more than 2,000 paths/,
    );
  });

  it('lists one folder and reads two files of a query, and never enters its state', async () => {
    const folder = folderWith();
    const touched: string[] = [];
    const storage = watched((path) => touched.push(path.slice(folder.length)));
    await readQueries(storage, settingsFor(join(folder, 'avail*')), signal);
    expect(touched).toEqual([
      '/',
      ...['commits', 'commits/4', 'offsets/4'].map((path) => `/available-now/${path}`),
    ]);
    await expect(readQueries(storage, settingsFor(join(folder, '*/*/*')), signal)).rejects.toThrow();
    expect(touched.filter((path) => path.includes('state'))).toEqual([]);
  });
});
