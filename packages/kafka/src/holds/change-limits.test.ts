import { DAY, type LimitsRequest } from '@tideline/core';
import { describe, expect, test, vi } from 'vitest';
import { READ_ONLY_APIS } from '../cluster/connection-pool';
import { ScriptedCluster } from '../testing/scripted-cluster';
import { ErrorCode } from '../wire/error-codes';
import { IncrementalAlterConfigs } from './incremental-alter-configs';

const HOLDS = {
  commandConfig: null,
  properties: {},
  topics: ['orders'],
  automatic: true,
  maxRetentionMs: 14 * DAY,
  maxDiskUsed: 0.8,
};
const from = { retentionMs: DAY, retentionBytes: 'unlimited' as const, inherited: [] };
const RAISE = { topic: 'orders', from, to: { ...from, retentionMs: 2 * DAY } };

async function scripted(
  holds: typeof HOLDS | null = HOLDS,
  errorCode = 0,
  errorMessage: string | null = null,
) {
  const cluster = await ScriptedCluster.start();
  cluster.settings.holds = holds;
  const sent: unknown[] = [];
  cluster.first.on(IncrementalAlterConfigs, (request) => {
    sent.push(request);
    return { resources: request.resources.map(({ name }) => ({ name, errorCode, errorMessage })) };
  });
  await cluster.read();
  const change = (request: Partial<LimitsRequest> = {}) =>
    cluster.source.changeLimits!({
      clusterId: 'scripted',
      changes: [RAISE],
      timeoutMs: 5000,
      beforeSend: async () => {},
      ...request,
    });
  return { cluster, sent, change };
}

test('a change sets only the limits that differ', async () => {
  const { sent, change } = await scripted();
  expect(await change()).toEqual([null]);
  const configs = [{ name: 'retention.ms', operation: 0, value: String(2 * DAY) }];
  expect(sent).toEqual([{ resources: [{ type: 2, name: 'orders', configs }], validateOnly: false }]);
});

test("a policy's refusal is given in its own words", async () => {
  const { change } = await scripted(HOLDS, ErrorCode.POLICY_VIOLATION, 'At most one day.');
  expect(await change()).toEqual(['a policy of the cluster refuses it (At most one day.)']);
});

describe('no writing request leaves', () => {
  test('without holds in the config', async () => {
    const { cluster, change } = await scripted(null);
    await expect(async () => change()).rejects.toThrow('cannot be held');
    const allowed = ['ApiVersions', ...Array.from(READ_ONLY_APIS, ({ name }) => name)];
    expect(allowed).not.toContain(IncrementalAlterConfigs.name);
    expect(cluster.first.received.filter(({ name }) => !allowed.includes(name))).toEqual([]);
  });

  test('for a topic that is not named', async () => {
    const { sent, change } = await scripted({ ...HOLDS, topics: ['payments*'] });
    await expect(async () => change()).rejects.toThrow('cannot be held');
    expect(sent).toEqual([]);
  });

  test('once someone else has changed the setting', async () => {
    const { sent, change } = await scripted();
    await change({ changes: [{ ...RAISE, from: { ...from, retentionMs: DAY / 2 } }] });
    expect(sent).toEqual([]);
  });

  test('for another cluster', async () => {
    const { sent, change } = await scripted();
    expect(await change({ clusterId: 'production' })).toEqual([expect.stringContaining('another cluster')]);
    expect(sent).toEqual([]);
  });

  test('if the lease cannot be confirmed', async () => {
    const { sent, change } = await scripted();
    await expect(change({ beforeSend: vi.fn().mockRejectedValue(new Error('lost')) })).rejects.toThrow(
      'lost',
    );
    expect(sent).toEqual([]);
  });
});
