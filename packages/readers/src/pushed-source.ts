import { groupBy, type OutsideReader, type Position, PUSHED_SOURCE } from '@tideline/core';
import type { ReaderSource } from './source';

/** A database that is well answers within this. */
const WAIT_FOR_A_FIRST_READER_MS = 50;

const TRAITS = { reportsItself: true, outlivesTopics: true };

/** The readers of one cluster that report their own positions, which `load` takes from the database. */
export function pushedSource(load: () => Promise<readonly (Position & { reader: string })[]>): ReaderSource {
  let hadNone = false;
  return {
    name: PUSHED_SOURCE,
    get worthWaitingMs() {
      return hadNone ? WAIT_FOR_A_FIRST_READER_MS : Infinity;
    },
    async read() {
      const readers = Array.from(
        groupBy(await load(), ({ reader }) => reader),
        ([name, positions]): OutsideReader => ({
          name,
          readerType: 'pushed',
          traits: TRAITS,
          positions: positions.map(({ topic, partition, offset }) => ({ topic, partition, offset })),
          error: null,
        }),
      );
      hadNone = readers.length === 0;
      return { readers, notes: [], error: null };
    },
  };
}
