import {
  type ClusterAssessment,
  DEFAULT_FORECAST_SETTINGS,
  defaultClusterSettings,
  emptyClusterMemory,
  HOUR,
  MINUTE,
  pollCluster,
} from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { expect, it } from 'vitest';
import { formatCheck } from './format-check';
import { exitCodeOf, overallStatus } from './verdict';

const START = Date.UTC(2026, 2, 2);
const BUSY = { writeRate: 1, segmentMs: HOUR, retentionMs: 10 * HOUR };

async function checkAfter(
  hours: number,
  stage: (cluster: SimulatedCluster) => void,
): Promise<ClusterAssessment[]> {
  const source = new SimulatedCluster({ startAt: START });
  source.addTopic({ name: 'orders', ...BUSY });
  stage(source);
  source.advanceTo(START + hours * HOUR);
  const cluster = defaultClusterSettings('default', ['kafka.example:9092']);
  const policy = {
    cluster,
    forecast: DEFAULT_FORECAST_SETTINGS,
    rules: [],
    retirements: [],
    intervalMs: MINUTE,
    once: true,
  };
  return [
    await pollCluster(source, emptyClusterMemory(), policy, { now: () => source.now, timeoutMs: MINUTE }),
  ];
}

it('names what it did not check in the line that says OK', async () => {
  const read = await checkAfter(1, (cluster) => {
    cluster.addTopic({ name: 'archive', tiered: true, retentionBytes: 10 ** 12, ...BUSY });
    cluster.addGroup({ id: 'billing', topics: ['orders', 'archive'] });
    cluster.addGroup({ id: 'cache', topics: ['orders'], commits: 'never' });
  });
  const text = formatCheck(read);
  expect(text.split('\n')[0]).toBe(
    'OK: 2 ok; not checked: cache on orders (no commits, so not guarded); the size limit of archive',
  );
  expect(text).toMatch(/^billing +archive .*size limit not checked$/m);
});

it.each([
  [6, 'idle', 1],
  [9.5, 'idle', 2],
  [13, 'dormant', 2],
])('a reader that stopped %d hours ago is %s, and the exit code is %i', async (hours, standing, code) => {
  const read = await checkAfter(hours, (cluster) =>
    cluster.addGroup({ id: 'billing', topics: ['orders'], readRate: 0 }),
  );
  expect([read[0]?.subscriptions[0]?.standing, exitCodeOf(overallStatus(read))]).toEqual([standing, code]);
});
