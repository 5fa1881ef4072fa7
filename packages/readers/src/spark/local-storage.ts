import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { callDisk, type DiskAnswer, type DiskCall } from './disk-threads';
import { MOST_ENTRIES, type Storage, tooManyEntries } from './storage';

export function localStorage(): Storage {
  // One batch at a time, so that a source on a dead mount keeps only one thread.
  const inTurn = pLimit(1);
  let gathering: { calls: DiskCall[]; answers: Promise<DiskAnswer[]> } | null = null;

  /** Null if there is no such path. */
  async function ask(call: DiskCall, signal: AbortSignal): Promise<DiskAnswer | null> {
    signal.throwIfAborted();
    if (!gathering) {
      const calls: DiskCall[] = [];
      const answers = inTurn(async () => {
        await nextTurn();
        gathering = null;
        return callDisk(calls);
      });
      gathering = { calls, answers };
    }
    const index = gathering.calls.push(call) - 1;
    const answer = (await gathering.answers)[index] ?? null;
    if (!answer || !('message' in answer)) return answer;
    if (answer.code === 'ENOENT' || answer.code === 'ENOTDIR') return null;
    throw new Error(
      answer.code === 'EACCES'
        ? `Tideline's user may not read ${call.path}; give it read access`
        : answer.message,
    );
  }

  return {
    async list(path, signal) {
      const answer = await ask({ verb: 'list', path }, signal);
      const names = answer && 'names' in answer && answer.names ? answer.names.split('/') : [];
      if (names.length > MOST_ENTRIES) throw tooManyEntries(path);
      return names;
    },
    async read(path, signal) {
      const answer = await ask({ verb: 'read', path }, signal);
      return answer && 'bytes' in answer ? Buffer.from(answer.bytes) : null;
    },
  };
}
