import type { Position } from '@tideline/core';
import { type Batch, isWholeCommit, parseOffsets, parseStart } from './log-files';
import { inside, type Storage } from './storage';

/** How far to go back for a batch whose files are whole. */
const MOST_BATCHES_TRIED = 3;
const MOST_SOURCES = 100;

export interface Progress {
  /** The last one done; null before the first. */
  batch: number | null;
  /** Of all its Kafka sources. Where two read a partition, that of the one further behind. */
  positions: Position[];
}

/** One reading of a query's checkpoint folder, which Spark may be writing and purging meanwhile. */
export class Checkpoint {
  constructor(
    private readonly storage: Storage,
    private readonly folder: string,
    private readonly signal: AbortSignal,
  ) {}

  async progress(): Promise<Progress> {
    // A second look finds the batches that have replaced those which were purged after the listing.
    const progress = (await this.look()) ?? (await this.look());
    if (progress) return progress;
    throw new Error(`the files of the last batches in ${this.folder} are missing or cut short`);
  }

  /** Spark writes this file when a query first starts. */
  async exists(): Promise<boolean> {
    return (await this.storage.read(inside(this.folder, 'metadata'), this.signal)) !== null;
  }

  private async look(): Promise<Progress | null> {
    const commits = await this.newestBatches('commits');
    for (const id of commits) {
      const batch = (await this.parse(`commits/${id}`, isWholeCommit)) && (await this.endOf(id));
      if (batch) return this.after(id, batch);
    }
    if (commits.length > 0) return commits.includes(0) ? this.beforeFirstBatch() : null;

    // Where the commits have been deleted, Spark runs the last planned batch again, not the whole query.
    const [planned = 0] = await this.newestBatches('offsets');
    if (planned === 0) return this.beforeFirstBatch();
    const batch = await this.endOf(planned - 1);
    return batch && this.after(planned - 1, batch);
  }

  private async after(id: number, { sources, namesSources }: Batch): Promise<Progress | null> {
    const names = namesSources ? await this.list('sources') : [...sources.keys()];
    const starts = await this.startsOf(names.filter((name) => !sources.get(name)));
    const ends = [...sources.values()].flatMap((positions) => positions ?? []);
    return starts && { batch: id, positions: earliest([...ends, ...starts]) };
  }

  private async beforeFirstBatch(): Promise<Progress | null> {
    const starts = await this.startsOf(await this.list('sources'));
    return starts && { batch: null, positions: earliest(starts) };
  }

  /** Null if a file is cut short, as the other sources' offsets would pass for the whole query's. */
  private async startsOf(sources: readonly string[]): Promise<Position[] | null> {
    if (sources.length > MOST_SOURCES)
      throw new Error(`${this.folder} has more than the ${MOST_SOURCES} sources that Tideline reads`);
    const starts: Position[][] = [];
    for (const source of sources.filter((name) => !name.startsWith('.'))) {
      const positions = await this.parse(`sources/${source}/0`, parseStart);
      if (positions === null) return null;
      starts.push(positions ?? []);
    }
    return starts.flat();
  }

  private async endOf(id: number): Promise<Batch | null> {
    return (await this.parse(`offsets/${id}`, parseOffsets)) ?? null;
  }

  /** Temporary and checksum files have other names than a number. */
  private async newestBatches(log: 'commits' | 'offsets'): Promise<number[]> {
    return (await this.list(log))
      .filter((name) => /^(0|[1-9]\d{0,14})$/.test(name))
      .map(Number)
      .sort((a, b) => b - a)
      .slice(0, MOST_BATCHES_TRIED);
  }

  private list(path: string): Promise<string[]> {
    return this.storage.list(inside(this.folder, path), this.signal);
  }

  /** Undefined if there is no such file. */
  private async parse<T>(path: string, parser: (bytes: Buffer, file: string) => T): Promise<T | undefined> {
    const file = inside(this.folder, path);
    const bytes = await this.storage.read(file, this.signal);
    return bytes ? parser(bytes, file) : undefined;
  }
}

function earliest(positions: readonly Position[]): Position[] {
  const byPartition = new Map<string, Position>();
  for (const position of positions) {
    const key = `${position.partition} ${position.topic}`;
    const other = byPartition.get(key);
    if (!other || position.offset < other.offset) byPartition.set(key, position);
  }
  return [...byPartition.values()].sort((a, b) =>
    a.topic === b.topic ? a.partition - b.partition : a.topic < b.topic ? -1 : 1,
  );
}
