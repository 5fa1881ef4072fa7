import { setMaxListeners } from 'node:events';
import { type OutsideReader, passesFilter, type SparkSettings, shortList, shortName } from '@tideline/core';
import pLimit from 'p-limit';
import type { Findings, ReaderSource } from '../source';
import { Checkpoint, type Progress } from './checkpoint';
import { findFolders } from './find-folders';
import { localStorage } from './local-storage';
import type { Storage } from './storage';

const QUERIES_AT_ONCE = 32;

/** Spark Structured Streaming queries, from their checkpoints. */
export function sparkSource(settings: SparkSettings): ReaderSource {
  return {
    name: settings.name,
    read: async (signal) => readQueries(await storageOf(settings), settings, signal),
  };
}

/** The AWS SDK is large, so it is loaded only for a checkpoint in S3. */
async function storageOf({ checkpoint, s3 }: SparkSettings): Promise<Storage> {
  return checkpoint.startsWith('s3://') ? (await import('./s3-storage')).s3Storage(s3) : localStorage();
}

export async function readQueries(
  storage: Storage,
  settings: SparkSettings,
  signal: AbortSignal,
): Promise<Findings> {
  const { name, checkpoint: path } = settings;
  if (!path.includes('*')) {
    const checkpoint = new Checkpoint(storage, path, signal);
    const reader = await checkpoint
      .progress()
      .then(
        async (progress) =>
          readerAt(name, progress, settings) ?? unread(name, await whyNoReader(checkpoint, progress, path)),
      )
      .catch((error: Error) => unread(name, error.message));
    return { readers: [reader], notes: [], error: null };
  }

  // Each request that is under way listens.
  setMaxListeners(0, signal);
  const limit = pLimit(QUERIES_AT_ONCE);
  const { matches, errors } = await findFolders(storage, path, limit, signal);
  const found = await limit.map(matches, ({ folder, names }) => {
    const query = [name, ...names].join('/');
    return new Checkpoint(storage, folder, signal).progress().then(
      (progress) => readerAt(query, progress, settings) ?? [],
      (error: Error) => unread(query, error.message),
    );
  });
  signal.throwIfAborted();
  const readers = found.flat();
  if (errors.length > 0) return { readers, notes: [], error: shortList(errors.sort(), 'folder') };
  if (readers.length > 0) return { readers, notes: [], error: null };
  throw new Error(
    matches.length === 0
      ? `no folder outside a checkpoint matches ${path}; check the path, and that it is mounted`
      : `nothing that matches ${path} is the checkpoint of a query that reads Kafka; check the path and \`topics\``,
  );
}

/** Null if it has no position on this cluster. */
function readerAt(
  name: string,
  { batch, positions }: Progress,
  { topics }: SparkSettings,
): OutsideReader | null {
  const here = positions.filter(({ topic }) => passesFilter(topics, topic));
  const state = batch === null ? 'No batch committed' : `Batch ${batch} committed`;
  return here.length > 0 ? { ...spark(name), positions: here, state, error: null } : null;
}

function unread(name: string, error: string): OutsideReader {
  return { ...spark(name), positions: null, error };
}

function spark(name: string): Pick<OutsideReader, 'name' | 'readerType' | 'traits'> {
  return { name, readerType: 'spark', traits: { reportsItself: false, outlivesTopics: false } };
}

async function whyNoReader(
  checkpoint: Checkpoint,
  { batch, positions }: Progress,
  path: string,
): Promise<string> {
  const topics = [...new Set(positions.map(({ topic }) => shortName(topic)))];
  if (topics.length > 0) return `\`topics\` picks none of those that it reads: ${shortList(topics, 'topic')}`;
  if (batch !== null) return `the query at ${path} reads no Kafka topic`;
  return (await checkpoint.exists())
    ? `the query at ${path} has written no Kafka offsets yet`
    : `there is no Spark checkpoint at ${path}; give the query's checkpointLocation, or end the path with /* for a folder of them`;
}
