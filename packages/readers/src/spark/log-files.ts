// The files of a checkpoint: a line with a version, then lines of JSON. Each parser gives null for half a file.
import { formatBytes, type Position, shortName } from '@tideline/core';
import { MOST_FILE_BYTES } from './storage';

const NEWEST_VERSION = { commits: 3, offsets: 2, start: 1 };
const NO_OFFSET = '-';

export interface Batch {
  /** By source: the next offsets to read, none for another kind than Kafka, and null if it has no offset yet. */
  sources: Map<string, Position[] | null>;
  /** Then a source may have been added since. */
  namesSources: boolean;
}

/** `commits/N`, which says only that the batch is done. */
export function isWholeCommit(bytes: Buffer, file: string): boolean {
  const log = versioned(bytes, file, NEWEST_VERSION.commits);
  return log !== null && !log.lines.some(isCutShort);
}

/** `offsets/N`: where the batch ends. A line of settings, then one for each source, from version 2 after its name. */
export function parseOffsets(bytes: Buffer, file: string): Batch | null {
  const log = versioned(bytes, file, NEWEST_VERSION.offsets);
  if (!log || log.lines.length < 2) return null;
  const namesSources = log.version >= 2;
  const sources: Batch['sources'] = new Map();
  for (const [index, line] of log.lines.slice(1).entries()) {
    const [, source, offset] = namesSources ? (/^([^:]+):(.+)$/.exec(line) ?? []) : [line, `${index}`, line];
    if (!source || !offset || isCutShort(offset)) return null;
    sources.set(source, offset === NO_OFFSET ? null : kafkaPositions(offset, file));
  }
  return { sources, namesSources };
}

/** `sources/NAME/0`: where a source began. Kafka's starts with a zero byte; a file source's may be of any size. */
export function parseStart(bytes: Buffer, file: string): Position[] | null {
  if (bytes.length > 0 && bytes[0] !== 0) return [];
  const [offset] = versioned(bytes.subarray(1), file, NEWEST_VERSION.start)?.lines ?? [];
  return offset === undefined || isCutShort(offset) ? null : kafkaPositions(offset, file);
}

function versioned(bytes: Buffer, file: string, newest: number): { version: number; lines: string[] } | null {
  if (bytes.length > MOST_FILE_BYTES)
    throw new Error(`${file} is larger than the ${formatBytes(MOST_FILE_BYTES)} that Tideline reads`);
  const [first = '', ...lines] = bytes.toString('utf8').trimEnd().split(/\r?\n/);
  if (lines.length === 0 && 'v'.startsWith(first)) return null;
  if (!/^v[1-9]\d*$/.test(first)) throw new Error(`${file} is not a file of a Spark checkpoint`);
  const version = Number(first.slice(1));
  if (version > newest)
    throw new Error(
      `${file} has format version ${shortName(first)}, and Tideline reads up to v${newest}; upgrade Tideline, or push this job's positions`,
    );
  return { version, lines };
}

function objectIn(text: string): object | null {
  try {
    return text.startsWith('{') ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}

/** Another source's offset may be any text, so only a broken object tells. */
function isCutShort(line: string): boolean {
  return line.startsWith('{') && objectIn(line) === null;
}

/** Nothing in a checkpoint names a source's kind, so Kafka's is known by its shape: `{"topic":{"0":12}}`. */
function kafkaPositions(json: string, file: string): Position[] {
  const isPartitions = (value: unknown): boolean =>
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    Object.entries(value).every(([key, offset]) => /^\d{1,9}$/.test(key) && typeof offset === 'number');
  const topics = objectIn(json);
  if (!topics || !Object.values(topics).every(isPartitions)) return [];
  // As numbers, offsets past 2^53 would be rounded.
  const exact: Record<string, Record<string, string>> = JSON.parse(
    json.replace(/("\d+"\s*:\s*)(-?\d[\d.eE+-]*)/g, '$1"$2"'),
  );
  return Object.entries(exact).flatMap(([topic, partitions]) =>
    Object.entries(partitions).map(([partition, offset]) => {
      if (!/^\d{1,19}$/.test(offset))
        throw new Error(
          `${file} gives ${shortName(offset)} for ${shortName(topic)}-${partition}, which is no offset`,
        );
      return { topic, partition: Number(partition), offset: BigInt(offset) };
    }),
  );
}
