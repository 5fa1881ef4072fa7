import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@tideline/core';
import { waitFor } from '@tideline/lab';
import { openStore, type StoredPoll } from '@tideline/store';
import { type RunningTideline, startTideline } from '@tideline/tooling';
import { DEFAULT_INTERVAL_MS } from '../agent/agent-process';
import { bundle } from '../harness/bundle';
import { usageOf } from '../harness/process-usage';
import { Worker } from '../harness/worker';
import type { IdleAdminCommands } from './idle-admin-worker';

/** Keeps the end of one poll and the start of the next out of the idle time. */
const MARGIN_MS = SECOND;

/** Runs the built `tideline agent` until it has saved `count` polls, and then `measure` with the last of them. */
async function afterPolls<Result>(
  flags: string[],
  count: number,
  measure: (agent: RunningTideline, last: StoredPoll) => Promise<Result>,
): Promise<Result> {
  const agent = await startTideline(['agent', '--timeout', '2m', ...flags]);
  try {
    const store = await openStore(agent.databaseUrl);
    const lastPoll = async (): Promise<StoredPoll | undefined> => {
      const { items } = await store.history.polls({ cluster: 'default', failed: false, limit: count });
      return items.length === count ? items[0] : undefined;
    };
    const last = await waitFor(`${count} polls`, lastPoll, 10 * MINUTE).finally(() => store.close());
    return await measure(agent, last);
  } finally {
    await agent.stop();
  }
}

export function builtAgentPeakBytes(brokers: string[], polls: number): Promise<number> {
  const flags = ['--brokers', brokers.join(), '--interval', '1s'];
  return afterPolls(flags, polls, async ({ pid }) => usageOf(pid).peakRssBytes);
}

/** Shares of a core between the second poll and the third, at the default interval. */
export async function idleShares(brokers: string[]): Promise<{ agent: number; adminClient: number }> {
  const admin = new Worker<IdleAdminCommands>(await bundle(new URL('idle-admin-worker.ts', import.meta.url)));
  try {
    await admin.call('connect', brokers);
    return await afterPolls(['--brokers', brokers.join()], 2, async ({ pid }, { sampledAt }) => {
      await sleep(MARGIN_MS);
      const before = { at: Date.now(), agent: usageOf(pid), admin: admin.usage() };
      const idleMs = sampledAt + DEFAULT_INTERVAL_MS - 2 * MARGIN_MS - before.at;
      if (idleMs < SECOND) throw new Error('A poll took the whole interval: the machine is too busy.');
      await sleep(idleMs);
      return {
        agent: (usageOf(pid).cpuMs - before.agent.cpuMs) / idleMs,
        adminClient: (admin.usage().cpuMs - before.admin.cpuMs) / idleMs,
      };
    });
  } finally {
    await admin.kill();
  }
}
