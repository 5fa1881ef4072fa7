import { type Cursor, isStandingStill } from '../reader/cursor';
import type { MemoryPiece } from './pieces';

/** Adds what format 3 remembers beyond format 2. */
export function fromFormat2(memory: MemoryPiece): MemoryPiece {
  if ('group' in memory) {
    // Whether it appeared later was not kept, so it gets the benefit of the doubt unless it is losing data.
    const unproven = memory.openLoss && !memory.openLoss.markersOnly ? 'dormant' : 'idle';
    return {
      ...memory,
      unproven,
      purges: false,
      cursors: memory.cursors.map((cursor) => cursor && cursorFromFormat2(cursor)),
    };
  }
  if (!('topic' in memory)) return { ...memory, clockBehindMs: 0 };
  return {
    ...memory,
    unguarded: null,
    logs: memory.logs.map(
      (log) =>
        log && { ...log, keptRecords: null, byteCount: log.byteCount && { ...log.byteCount, purged: false } },
    ),
  };
}

function cursorFromFormat2(cursor: Cursor): Cursor {
  const { previous, alarm } = cursor;
  const troubled =
    previous !== null &&
    previous.commit < previous.end &&
    (alarm.held !== null ||
      previous.commit < previous.start ||
      isStandingStill(previous.activity) ||
      previous.activity === 'falling-behind');
  return {
    ...cursor,
    uncommitted: null,
    markersAt: null,
    overtakenAt: previous && previous.commit < previous.start ? cursor.firstSeenAt : null,
    reachedEnd: false,
    previous: previous && { ...previous, troubled },
  };
}
