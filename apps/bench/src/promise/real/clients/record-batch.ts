import { RECORD_BYTES } from '../../plan';

/** Up to here a record's place in its batch takes one byte. It is also less than the smallest segment. */
export const MOST_RECORDS_IN_BATCH = 60;

/** Where the fields of a batch's header lie. */
const AT = {
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  checksum: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  largestTimestamp: 35,
  producerId: 43,
  epoch: 51,
  sequence: 53,
  count: 57,
  records: 61,
};
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;
/** Two lengths of two bytes, and one each for attributes, time, offset, key and headers. */
const RECORD_OVERHEAD_BYTES = 9;

const CRC32C = Int32Array.from({ length: 256 }, (_, byte) => {
  let bits = byte;
  for (let round = 0; round < 8; round++) bits = (bits >>> 1) ^ (bits & 1 ? 0x82f63b78 : 0);
  return bits;
});

export interface Sender {
  producerId: number;
  epoch: number;
  sequence: number;
}

export interface FetchedBatch {
  from: number;
  to: number;
  isMarker: boolean;
}

/** It takes exactly `RECORD_BYTES` a record on disk, as the plan's size limits assume: the first is shorter by the header. */
export function encodeBatch(count: number, timestamp: number, transaction: Sender | null): Buffer {
  const batch = Buffer.alloc(count * RECORD_BYTES);
  batch.writeInt32BE(batch.length - AT.leaderEpoch, AT.length);
  batch.writeInt8(2, AT.magic);
  batch.writeInt16BE(transaction ? TRANSACTIONAL : 0, AT.attributes);
  batch.writeInt32BE(count - 1, AT.lastOffsetDelta);
  batch.writeBigInt64BE(BigInt(timestamp), AT.firstTimestamp);
  batch.writeBigInt64BE(BigInt(timestamp), AT.largestTimestamp);
  batch.writeBigInt64BE(BigInt(transaction?.producerId ?? -1), AT.producerId);
  batch.writeInt16BE(transaction?.epoch ?? -1, AT.epoch);
  batch.writeInt32BE(transaction?.sequence ?? -1, AT.sequence);
  batch.writeInt32BE(count, AT.count);
  for (let index = 0; index < count; index++) {
    const from = Math.max(AT.records, index * RECORD_BYTES);
    const size = (index + 1) * RECORD_BYTES - from;
    const noKey = 1;
    batch.set([...varint(size - 2), 0, 0, 2 * index, noKey, ...varint(size - RECORD_OVERHEAD_BYTES)], from);
  }
  batch.writeInt32BE(checksumOf(batch.subarray(AT.attributes)), AT.checksum);
  return batch;
}

/** The broker may cut the last batch short, and that one is left out. */
export function* batchesIn(records: Buffer): Generator<FetchedBatch> {
  for (let rest = records; rest.length >= AT.records; ) {
    const size = AT.leaderEpoch + rest.readInt32BE(AT.length);
    if (size > rest.length) return;
    const from = Number(rest.readBigInt64BE(0));
    const to = from + rest.readInt32BE(AT.lastOffsetDelta) + 1;
    yield { from, to, isMarker: (rest.readInt16BE(AT.attributes) & CONTROL) !== 0 };
    rest = rest.subarray(size);
  }
}

/** For values from 64 to 8,191. */
function varint(value: number): [number, number] {
  return [((2 * value) & 0x7f) | 0x80, value >> 6];
}

function checksumOf(data: Buffer): number {
  let bits = -1;
  for (let index = 0; index < data.length; index++)
    bits = (bits >>> 8) ^ (CRC32C[(bits ^ (data[index] as number)) & 0xff] as number);
  return ~bits;
}
