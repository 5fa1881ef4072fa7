import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MeasuredSegment } from '@tideline/core';
import { temporaryFolder } from '@tideline/testing';
import fc from 'fast-check';
import { beforeEach, expect, it } from 'vitest';
import { LogDirectory } from './log-directory';

let root: string;

beforeEach(() => {
  root = temporaryFolder();
  writeFileSync(join(root, 'meta.properties'), '#comment\nversion=1\nnode.id=7\ncluster.id=abc\n');
  mkdirSync(join(root, 'my-topic-2'));
});

function file(base: number, extension: string, folder = 'my-topic-2'): string {
  return join(root, folder, `${String(base).padStart(20, '0')}.${extension}`);
}

function batch(timestamp: number, size = 100): Buffer {
  const bytes = Buffer.alloc(size, 0xee);
  bytes.writeInt32BE(size - 12, 8);
  bytes.writeInt8(2, 16);
  bytes.writeBigInt64BE(BigInt(timestamp), 35);
  return bytes;
}

function timeEntry(timestamp: number): Buffer {
  const entry = Buffer.alloc(12);
  entry.writeBigInt64BE(BigInt(timestamp));
  return entry;
}

async function segments(directory = new LogDirectory(root)): Promise<MeasuredSegment[] | undefined> {
  const scan = await directory.scan();
  if ('error' in scan) throw new Error(scan.error);
  return scan.partitions[0]?.segments;
}

it('lists live segments of live partitions only', async () => {
  for (const folder of [
    '__cluster_metadata-0',
    `my-topic-2.${'0'.repeat(32)}-future`,
    `old-1.${'a'.repeat(32)}-delete`,
  ]) {
    mkdirSync(join(root, folder));
    writeFileSync(file(0, 'log', folder), batch(1));
  }
  writeFileSync(join(root, 'a-file-1'), '');
  for (const extension of ['log.deleted', 'log.cleaned', 'log.swap', 'snapshot'])
    writeFileSync(file(0, extension), batch(1));
  writeFileSync(file(10, 'log'), batch(5000, 300));
  writeFileSync(file(10, 'timeindex'), Buffer.concat([timeEntry(4000), timeEntry(5000)]));
  writeFileSync(file(20, 'log'), '');
  expect(await new LogDirectory(root).scan()).toEqual({
    path: root,
    broker: 7,
    clusterId: 'abc',
    partitions: [
      {
        topic: 'my-topic',
        partition: 2,
        topicId: null,
        segments: [
          { baseOffset: 10n, sizeBytes: 300, largestTimestamp: 5000 },
          { baseOffset: 20n, sizeBytes: 0, largestTimestamp: null },
        ],
      },
    ],
  });
});

it('measures an active segment past its padded indexes, preallocated space and a half-written batch', async () => {
  const written = Buffer.concat([batch(7000), batch(6000), batch(9000), batch(8000)]);
  writeFileSync(file(0, 'timeindex'), Buffer.concat([timeEntry(7000), Buffer.alloc(1200)]));
  writeFileSync(file(0, 'index'), Buffer.concat([Buffer.from('0000000100000064', 'hex'), Buffer.alloc(800)]));
  for (const tail of [Buffer.alloc(5000), batch(9999, 500).subarray(0, 200)]) {
    writeFileSync(file(0, 'log'), Buffer.concat([written, tail]));
    expect(await segments()).toEqual([{ baseOffset: 0n, sizeBytes: 400, largestTimestamp: 9000 }]);
  }
});

it('follows appends, rolls and deletions', async () => {
  const directory = new LogDirectory(root);
  writeFileSync(file(0, 'log'), batch(1000));
  await segments(directory);
  appendFileSync(file(0, 'log'), batch(2000));
  expect(await segments(directory)).toEqual([{ baseOffset: 0n, sizeBytes: 200, largestTimestamp: 2000 }]);
  writeFileSync(file(2, 'log'), batch(3000));
  expect(await segments(directory)).toHaveLength(2);
  renameSync(file(0, 'log'), file(0, 'log.deleted'));
  expect(await segments(directory)).toEqual([{ baseOffset: 2n, sizeBytes: 100, largestTimestamp: 3000 }]);
});

it('says why a directory is of no use', async () => {
  expect(await new LogDirectory(join(root, 'missing')).scan()).toMatchObject({ error: 'it does not exist' });
  expect(await new LogDirectory(join(root, 'my-topic-2')).scan()).toMatchObject({
    error: expect.stringContaining('not a Kafka log directory'),
  });
});

it('gives sane figures or none for any bytes in the files', async () => {
  const noise = fc.uint8Array({ maxLength: 100, size: 'max' }).map((bytes) => Buffer.from(bytes));
  const log = fc
    .array(
      fc.oneof(
        noise,
        fc.integer().map((timestamp) => batch(timestamp)),
      ),
    )
    .map((parts) => Buffer.concat(parts));
  const property = fc.asyncProperty(log, noise, noise, async (logBytes, index, timeIndex) => {
    for (const base of [0, 1]) {
      writeFileSync(file(base, 'log'), logBytes);
      writeFileSync(file(base, 'index'), index);
      writeFileSync(file(base, 'timeindex'), timeIndex);
    }
    const found = (await segments()) ?? [];
    expect(found).toHaveLength(2);
    for (const { sizeBytes, largestTimestamp } of found) {
      expect(sizeBytes ?? 0).toBeLessThanOrEqual(logBytes.length);
      expect(Number.isSafeInteger(largestTimestamp ?? 0)).toBe(true);
    }
  });
  await fc.assert(property, { seed: 7 });
});
