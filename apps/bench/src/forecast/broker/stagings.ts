import { HOUR, SECOND } from '@tideline/core';

const KIB = 1024;

/** One partition, in a topic of its own, with one group of the same name. */
export interface Staging {
  name: string;
  config: Record<string, number | string>;
  /** `idle` writes steadily until a few seconds after the reader's change, and then never again. */
  traffic: 'steady' | 'bursty' | 'idle';
  recordsPerSecond: number;
  recordBytes: number;
  /** Records change to this size when the reader stops. */
  laterRecordBytes?: number;
  backdateMs?: number;
  /** The share of a segment that one batch takes, where that is over a tenth. */
  batchShare?: number;
  /** What the reader does after the warm-up. `absent` never reads at all. */
  reader: 'stops' | 'slows' | 'keeps-up' | 'absent';
  inDanger: boolean;
}

function byTime(retentionSeconds: number, segmentSeconds: number): Staging['config'] {
  return { 'retention.ms': retentionSeconds * SECOND, 'segment.ms': segmentSeconds * SECOND };
}

function bySize(retentionKib: number, segmentKib: number): Staging['config'] {
  return { 'retention.bytes': retentionKib * KIB, 'internal.segment.bytes': segmentKib * KIB };
}

function family(
  name: string,
  count: number,
  vary: (index: number) => Partial<Staging> & Pick<Staging, 'config'>,
): Staging[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `${name}-${index}`,
    traffic: 'steady',
    recordsPerSecond: 40,
    recordBytes: 500,
    reader: 'stops',
    inDanger: true,
    ...vary(index),
  }));
}

export const STAGINGS: readonly Staging[] = [
  ...family('time', 8, (i) => ({
    config: byTime(40 + 8 * i, 5 + 3 * ((i * 3) % 8)),
    recordsPerSecond: 10 + 15 * i,
  })),
  ...family('time-rolled-by-size', 4, (i) => ({
    config: { 'retention.ms': (45 + 12 * i) * SECOND, 'internal.segment.bytes': (150 + 70 * i) * KIB },
  })),
  ...family('time-backdated', 4, (i) => ({
    config: byTime(3600 + 45 + 15 * i, 6 + 4 * i),
    backdateMs: HOUR,
  })),
  ...family('time-bursty', 4, (i) => ({ config: byTime(45 + 12 * i, 3 + 7 * i), traffic: 'bursty' })),
  ...family('time-idle', 4, (i) => ({ config: byTime(40 + 15 * i, i % 2 ? 3600 : 12), traffic: 'idle' })),
  ...family('time-slow', 3, (i) => ({ config: byTime(35 + 10 * i, 5 + 2 * i), reader: 'slows' })),
  ...family('size', 8, (i) => ({
    config: bySize(900 + 450 * i, 120 + 60 * ((i * 5) % 8)),
    recordsPerSecond: 40 + 8 * i,
  })),
  ...family('size-growing', 3, (i) => ({ config: bySize(4000 + 1500 * i, 400), laterRecordBytes: 2500 })),
  ...family('size-shrinking', 2, (i) => ({
    config: bySize(900 + 400 * i, 200),
    recordBytes: 1500,
    laterRecordBytes: 500,
  })),
  // The lab cuts a burst into batches of 100 records, which is 50 KiB here.
  ...family('size-bursty', 3, (i) => ({
    config: bySize(1100 + 300 * i, 200),
    traffic: 'bursty',
    batchShare: 0.25,
  })),
  ...family('size-slow', 2, (i) => ({ config: bySize(800 + 200 * i, 150), reader: 'slows' })),
  ...family('both-limits', 3, (i) => ({ config: { ...byTime(70, 15), ...bySize(900 + 500 * i, 250) } })),

  ...family('safe-time', 2, (i) => ({
    config: byTime(40 + 30 * i, 10),
    reader: 'keeps-up',
    inDanger: false,
  })),
  ...family('safe-size', 2, (i) => ({
    config: bySize(1000 + 800 * i, 200),
    reader: 'keeps-up',
    inDanger: false,
  })),
  ...family('safe-bursty', 1, () => ({
    config: byTime(60, 10),
    traffic: 'bursty',
    reader: 'keeps-up',
    inDanger: false,
  })),
  ...family('safe-idle', 1, () => ({
    config: byTime(40, 10),
    traffic: 'idle',
    reader: 'keeps-up',
    inDanger: false,
  })),
  ...family('safe-young', 2, (i) => ({
    config: byTime(3600 * (i + 1), 600),
    reader: 'absent',
    inDanger: false,
  })),
  ...family('safe-unlimited', 1, () => ({
    config: { 'retention.ms': -1 },
    reader: 'absent',
    inDanger: false,
  })),
];
