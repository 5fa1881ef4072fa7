import { renderMetrics } from '@tideline/api/metrics';
import { type ClusterAssessment, HOUR } from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { beforeEach, expect, it } from 'vitest';
import { temporaryConfig } from './testing/in-process';
import { polls } from './testing/story';

const config = temporaryConfig();
let assessment: ClusterAssessment;

beforeEach(async () => {
  const source = new SimulatedCluster({ startAt: Date.UTC(2026, 0, 5) });
  for (const name of ['orders', 'refunds']) source.addTopic({ name }).write(100, HOUR);
  source.addGroup({ id: 'billing', topics: ['orders', 'refunds'], from: 40, readRate: 0, members: 1 });
  source.addGroup({ id: 'dead', topics: ['orders'], from: 10, readRate: 0 });
  ({ assessment } = (await polls(config, source, source.now).next()).value);
});

/** The series whose names match, without the prefix and the cluster. */
function series(name: RegExp): string[] {
  return [...renderMetrics([{ assessment, pollMs: 1 }], { partitions: true })]
    .join('')
    .split('\n')
    .filter((line) => line.startsWith('tideline_') && name.test(line.split('{')[0]!))
    .map((line) => line.replace('tideline_', '').replace('cluster="default",', ''));
}

it('each group has its state and its number of members', () => {
  expect(series(/_group_/)).toEqual([
    'group_state{group="billing",state="Stable"} 1',
    'group_state{group="dead",state="Empty"} 1',
    'group_members{group="billing"} 1',
    'group_members{group="dead"} 0',
  ]);
});

it('a subscription has its cause as a label, and no series without one or while the cluster is not up', () => {
  for (const subscription of assessment.subscriptions) subscription.cause = null;
  assessment.subscriptions[0]!.cause = { kind: 'hot-partition', summary: '', nextStep: '', partitions: [0] };
  expect(series(/_cause/)).toEqual([
    'subscription_cause{group="billing",topic="orders",cause="hot-partition"} 1',
  ]);
  assessment.error = 'No agent is polling.';
  expect(series(/_cause/)).toEqual([]);
});

it('offsets keep every digit', () => {
  Object.assign(assessment.topics[0]!.partitions[0]!, { start: 2n ** 53n + 1n, end: 2n ** 63n - 1n });
  assessment.subscriptions[0]!.partitions[0]!.committed = 2n ** 53n + 3n;
  expect(series(/_offset$/)).toEqual(
    expect.arrayContaining([
      'topic_partition_start_offset{topic="orders",partition="0"} 9007199254740993',
      'topic_partition_end_offset{topic="orders",partition="0"} 9223372036854775807',
      'subscription_partition_committed_offset{group="billing",topic="orders",partition="0"} 9007199254740995',
    ]),
  );
});

it('a state, members or an offset that is unknown has no series', () => {
  for (const group of assessment.groups) Object.assign(group, { state: null, members: null });
  for (const { partitions } of assessment.topics) Object.assign(partitions[0]!, { start: null, end: null });
  for (const { partitions } of assessment.subscriptions) partitions[0]!.committed = null;
  expect(series(/_group_|_offset$/)).toEqual([]);
});

it('a cluster that is not up keeps its lags, and has no groups or offsets', () => {
  assessment.error = 'No agent is polling.';
  expect(series(/_group_|_offset$/)).toEqual([]);
  expect(series(/subscription_lag_offsets/)).toHaveLength(3);
});

it('a group is left out once every one of its subscriptions is retired', () => {
  for (const subscription of assessment.subscriptions) subscription.retired = subscription.topic === 'orders';
  expect(series(/members|committed_offset/)).toEqual([
    'group_members{group="billing"} 1',
    'subscription_partition_committed_offset{group="billing",topic="refunds",partition="0"} 40',
  ]);
});
