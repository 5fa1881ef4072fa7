/** Values of one series by partition, column and poll. NaN is unknown. */
export interface Frame {
  /** Ascending. */
  times: readonly number[];
  /** The planned time between polls, at each. */
  intervals: readonly number[];
  /** Ascending. */
  partitions: readonly number[];
  columns: readonly string[];
  /** A track, one value for each poll, for each column of each partition in turn. */
  values: Float64Array | readonly number[];
}

/** Stands for the series as a whole, as a partition and as a block of partitions. */
export const TOTAL = -1;

/** The value at a poll's index; all NaN where the frame lacks the partition or column. */
export type Track = (poll: number) => number;

export function trackOf(frame: Frame, partitionIndex: number, column: string): Track {
  const columnIndex = frame.columns.indexOf(column);
  if (partitionIndex < 0 || columnIndex < 0) return () => Number.NaN;
  const start = (partitionIndex * frame.columns.length + columnIndex) * frame.times.length;
  return (poll) => frame.values[start + poll] ?? Number.NaN;
}

export function orNull(value: number | undefined): number | null {
  return value !== undefined && Number.isFinite(value) ? value : null;
}

function positions<Item>(items: readonly Item[]): (item: Item) => number {
  const byItem = new Map(items.map((item, index) => [item, index]));
  return (item) => byItem.get(item) ?? 0;
}

function union<Item>(frames: readonly Frame[], list: (frame: Frame) => readonly Item[]): Item[] {
  const items = new Set<Item>();
  for (const frame of frames) for (const item of list(frame)) items.add(item);
  return [...items];
}

function ascending(a: number, b: number): number {
  return a - b;
}

export function sameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** Nearly every hour is this: single polls in order, all with the same partitions and columns. */
function isRunOfPolls(frames: readonly Frame[], first: Frame): boolean {
  return frames.every(
    ({ times, partitions, columns }, index) =>
      times.length === 1 &&
      (index === 0 || (times[0] ?? 0) > (frames[index - 1]?.times[0] ?? 0)) &&
      sameItems(partitions, first.partitions) &&
      sameItems(columns, first.columns),
  );
}

function joinPolls(frames: readonly Frame[], { partitions, columns }: Frame): Frame {
  const tracks = partitions.length * columns.length;
  const values = new Float64Array(tracks * frames.length);
  for (const [poll, frame] of frames.entries()) {
    for (let track = 0; track < tracks; track++)
      values[track * frames.length + poll] = frame.values[track] ?? Number.NaN;
  }
  const times = frames.map((frame) => frame.times[0] ?? 0);
  return { times, intervals: frames.map((frame) => frame.intervals[0] ?? 0), partitions, columns, values };
}

/** Every poll, partition and column of the frames. Of two polls with the same time, the later frame's stays. */
export function mergeFrames(frames: readonly Frame[]): Frame {
  if (frames[0] && frames.length === 1) return frames[0];
  if (frames[0] && isRunOfPolls(frames, frames[0])) return joinPolls(frames, frames[0]);
  const times = union(frames, (frame) => frame.times).sort(ascending);
  const partitions = union(frames, (frame) => frame.partitions).sort(ascending);
  const columns = union(frames, (frame) => frame.columns);
  const [pollAt, partitionAt, columnAt] = [positions(times), positions(partitions), positions(columns)];
  const intervals = times.map(() => 0);
  const values = new Float64Array(times.length * partitions.length * columns.length).fill(Number.NaN);
  for (const frame of frames) {
    const polls = frame.times.map(pollAt);
    const columnIndexes = frame.columns.map(columnAt);
    for (const [index, poll] of polls.entries()) intervals[poll] = frame.intervals[index] ?? 0;
    let source = 0;
    for (const partition of frame.partitions) {
      const firstTrack = partitionAt(partition) * columns.length;
      for (const column of columnIndexes) {
        const start = (firstTrack + column) * times.length;
        for (const poll of polls) values[start + poll] = frame.values[source++] ?? Number.NaN;
      }
    }
  }
  return { times, intervals, partitions, columns, values };
}

/** Small enough that a chart of a few partitions reads little of a large topic. */
const BLOCK_PARTITIONS = 16;

export function blockOf(partition: number): number {
  return Math.floor(partition / BLOCK_PARTITIONS);
}

export function splitIntoBlocks(frame: Frame): Map<number, Frame> {
  const { partitions } = frame;
  const size = frame.columns.length * frame.times.length;
  const blocks = new Map<number, Frame>();
  let first = 0;
  for (const [index, partition] of partitions.entries()) {
    const next = partitions[index + 1];
    if (next !== undefined && blockOf(next) === blockOf(partition)) continue;
    const values = frame.values.slice(first * size, (index + 1) * size);
    blocks.set(blockOf(partition), { ...frame, partitions: partitions.slice(first, index + 1), values });
    first = index + 1;
  }
  return blocks;
}
