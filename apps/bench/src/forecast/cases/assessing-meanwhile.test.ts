import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ClusterSource, ClusterTracker, HOUR, MINUTE, sampleCluster } from '@tideline/core';
import { addManyTopics } from '@tideline/lab/simulated';
import { expect, it } from 'vitest';
import { SimulatedWatch } from '../simulated-watch';

it('a poll concludes the same however its turns and the answers to its probes fall', async () => {
  const { cluster, policy } = new SimulatedWatch({ resolutionMs: HOUR }, { forecast: { probeBudget: 12 } });
  addManyTopics(cluster, { topics: 60, partitions: 10, groups: 60 });
  const probedTopics = new Set<string>();
  const slowly: ClusterSource = {
    simulated: true,
    read: (request) => cluster.read(request),
    async findOffsets(queries) {
      for (const { topic } of queries) probedTopics.add(topic);
      await nextTurn();
      return cluster.findOffsets(queries);
    },
    close: async () => {},
  };
  const [atOnce, inTurns] = [new ClusterTracker(), new ClusterTracker()];
  const clock = { now: () => cluster.now, timeoutMs: MINUTE };
  for (let poll = 0; poll < 6; poll++) {
    probedTopics.clear();
    cluster.advanceTo(cluster.now + MINUTE);
    const expected = await sampleCluster(cluster, atOnce, policy, clock);
    const assessment = await sampleCluster(slowly, inTurns, policy, { ...clock, nextTurn });
    expect(assessment).toEqual(expected);

    const { topics, subscriptions, volumes } = assessment;
    expect([topics.length, subscriptions.length]).toEqual([60, 60]);
    // Each topic counts once, whether it was assessed during the probes or after them.
    const onVolumes = volumes.reduce((sum, { logBytes }) => sum + logBytes!, 0);
    expect(onVolumes).toBe(topics.reduce((sum, { diskBytes }) => sum + diskBytes!, 0));
  }
  expect(probedTopics.size).toBeGreaterThan(0);
  expect(probedTopics.size).toBeLessThan(60);
});
