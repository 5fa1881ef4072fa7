import { type ClusterAssessment, DAY, HOUR, SECOND } from '@tideline/core';
import { SimulatedWatch } from '@tideline/core/testing';
import { noise } from '@tideline/lab/simulated';
import { DEFAULT_INTERVAL_MS as INTERVAL_MS, PARTITIONS_PER_TOPIC } from '../agent/agent-process';

/**
 * Polls of a simulated cluster in which every partition is written and read, at a rate and a record size that
 * change with every poll. The logs have reached their retention, so segments are deleted too.
 */
export async function* busyPolls(topics: number, hours: number): AsyncGenerator<ClusterAssessment> {
  const watch = new SimulatedWatch({ resolutionMs: INTERVAL_MS, keepTruth: false, segments: 'disk' });
  for (let index = 0; index < topics; index++) {
    const name = `topic-${index}`;
    watch.cluster.addTopic({
      name,
      partitions: PARTITIONS_PER_TOPIC,
      skew: 0.3,
      writeRate: (at) => (5 + (index % 20) * 5) * noise(at, 2 * index, 0.2, INTERVAL_MS),
      recordBytes: (at) => Math.round(500 * noise(at, 2 * index + 1, 0.1, INTERVAL_MS)),
      retentionMs: 6 * HOUR,
      retentionBytes: index % 4 === 0 ? 2 ** 27 : 'unlimited',
      segmentBytes: 2 ** 26,
      segmentMs: DAY / 16,
    });
    watch.cluster.addGroup({ id: `group-${index}`, topics: [name], commitIntervalMs: 7 * SECOND });
  }
  watch.skip(8 * HOUR);
  for (let poll = 0; poll < (hours * HOUR) / INTERVAL_MS; poll++) {
    yield await watch.poll();
    watch.skip(INTERVAL_MS);
  }
}
