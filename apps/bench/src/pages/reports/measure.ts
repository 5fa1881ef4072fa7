import { startTideline } from '@tideline/tooling';
import { bundle } from '../../harness/bundle';
import { usageOf } from '../../harness/process-usage';
import { Worker } from '../../harness/worker';
import type { PollerCommands } from './poller-worker';

export const AT_ONCE = 20;
export const KEPT_PATHS = ['/api/v1/report', '/metrics'];
const EXPORT_PATH = '/api/v1/subscriptions?format=csv';
const POLLS = 3;
const REPEATS = 7;

export interface Answer {
  path: string;
  /** `first` is alone after a poll, `repeat` follows it, and `crowd` is one of many at once after a poll. */
  kind: 'first' | 'repeat' | 'crowd';
  ok: boolean;
  ms: number;
  bytes: number;
}

export interface ReportsResult {
  answers: Answer[];
  idleRssBytes: number;
  peakRssBytes: number;
}

async function ask(url: string, path: string, kind: Answer['kind']): Promise<Answer> {
  const startedAt = performance.now();
  const response = await fetch(url + path);
  const body = Buffer.from(await response.arrayBuffer());
  const ms = performance.now() - startedAt;
  return { path, kind, ok: response.ok && body.includes('load-group-0'), ms, bytes: body.length };
}

async function askAll(url: string, poll: () => Promise<void>): Promise<Answer[]> {
  const answers: Answer[] = [];
  const crowd = (path: string): Promise<Answer[]> =>
    Promise.all(Array.from({ length: AT_ONCE }, () => ask(url, path, 'crowd')));
  for (let round = 0; round < POLLS; round++) {
    await poll();
    for (const path of KEPT_PATHS) {
      answers.push(await ask(url, path, 'first'));
      for (let repeat = 0; repeat < REPEATS; repeat++) answers.push(await ask(url, path, 'repeat'));
    }
  }
  answers.push(await ask(url, EXPORT_PATH, 'first'));
  await poll();
  for (const path of [...KEPT_PATHS, EXPORT_PATH]) answers.push(...(await crowd(path)));
  return answers;
}

/** Asks the built web server for everything at once, between the polls of another process. */
export async function measureReports(databaseUrl: string, subscriptions: number): Promise<ReportsResult> {
  const poller = new Worker<PollerCommands>(await bundle(new URL('poller-worker.ts', import.meta.url)));
  try {
    await poller.call('open', databaseUrl, subscriptions);
    const web = await startTideline(['web', '--database', databaseUrl]);
    try {
      const idleRssBytes = usageOf(web.pid).rssBytes;
      const answers = await askAll(web.url, () => poller.call('poll'));
      return { answers, idleRssBytes, peakRssBytes: usageOf(web.pid).peakRssBytes };
    } finally {
      await web.stop();
    }
  } finally {
    await poller.kill();
  }
}
