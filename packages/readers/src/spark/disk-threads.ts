import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { MOST_ENTRIES, MOST_FILE_BYTES } from './storage';

export interface DiskCall {
  verb: 'list' | 'read';
  path: string;
}

/** Each stops one past its limit. Names are joined by slashes, as one text crosses threads faster than a list. */
export type DiskAnswer = { names: string } | { bytes: Uint8Array } | { code?: string; message: string };

/** It is text so that it survives bundling. Without `O_NONBLOCK`, opening a pipe would wait for a writer. */
const THREAD = `
const fs = require('node:fs');
const { parentPort } = require('node:worker_threads');
const verbs = {
  list: (path) => ({ names: fs.readdirSync(path).slice(0, ${MOST_ENTRIES + 1}).join('/') }),
  read(path) {
    const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const stats = fs.fstatSync(file);
      if (!stats.isFile()) throw new Error(path + ' is not a file');
      const bytes = new Uint8Array(Math.min(stats.size, ${MOST_FILE_BYTES + 1}));
      return { bytes: bytes.subarray(0, fs.readSync(file, bytes)) };
    } finally {
      fs.closeSync(file);
    }
  },
};
function answer({ verb, path }) {
  try {
    return verbs[verb](path);
  } catch ({ code, message }) {
    return { code, message };
  }
}
parentPort.on('message', (calls) => parentPort.postMessage(calls.map(answer)));`;

const MOST_THREADS = 4;
const limit = pLimit(MOST_THREADS);
const idle: Worker[] = [];

/**
 * Node's own four threads are not used: a dead mount would keep them all, and the poll needs them to look up its
 * brokers. Handing over many calls at once is also several times faster.
 */
export function callDisk(calls: readonly DiskCall[]): Promise<DiskAnswer[]> {
  return limit(async () => {
    const thread = idle.pop() ?? new Worker(THREAD, { eval: true, execArgv: [], env: {} });
    thread.ref();
    thread.postMessage(calls);
    const [answers] = await once(thread, 'message');
    thread.unref();
    idle.push(thread);
    return answers;
  });
}
