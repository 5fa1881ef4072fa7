import { setTimeout as sleep } from 'node:timers/promises';
import { defaultClusterSettings, emptyClusterMemory, pollCluster } from '@tideline/core';
import { openClusterSource } from '@tideline/kafka';
import { expect, it, onTestFinished } from 'vitest';
import { startRealDemo } from './real-demo';

it('shows a healthy group, one falling behind, one stopped and one catching up', async () => {
  const demo = await startRealDemo();
  onTestFinished(demo.stop);
  const cluster = { ...defaultClusterSettings('demo', demo.brokers), logDirs: demo.logDirs };
  const source = openClusterSource(cluster);
  onTestFinished(() => source.close());
  const memory = emptyClusterMemory();
  const policy = { cluster, forecast: demo.forecast, rules: [], retirements: [], once: false };

  const poll = async (): Promise<object> => {
    await sleep(demo.intervalMs);
    const { subscriptions } = await pollCluster(source, memory, policy, {
      now: Date.now,
      timeoutMs: 20_000,
    });
    return Object.fromEntries(subscriptions.map((subscription) => [subscription.group, subscription]));
  };
  await expect.poll(poll, { timeout: 90_000 }).toMatchObject({
    'order-fulfilment': { status: 'ok' },
    'session-analytics': { activity: 'falling-behind', limit: 'retention.bytes' },
    'billing-export': { activity: 'stopped', limit: 'retention.ms', dormant: false },
    'search-indexer': { status: 'recovering' },
  });
});
