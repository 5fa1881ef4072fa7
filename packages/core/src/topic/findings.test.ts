import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../index';
import { SimulatedWatch } from '../testing/simulated-watch';

const MIB = 1024 ** 2;

const sound = { writeRate: 100, retentionMs: DAY, segmentMs: HOUR };
test.each([
  [[], sound, {}],
  [['unlimited-growth'], { ...sound, retentionMs: 'unlimited' }, {}],
  [['future-timestamps'], { ...sound, backdateMs: -DAY }, {}],
  [['outlives-retention'], { ...sound, writeRate: 1, segmentMs: 7 * DAY }, {}],
  [['outlives-retention'], { ...sound, segmentMs: DAY, retentionBytes: 100 * MIB }, {}],
  [
    ['window-too-short'],
    { ...sound, retentionMs: 20 * MINUTE, segmentMs: MINUTE },
    { commitIntervalMs: 10 * MINUTE },
  ],
  [['skewed-partitions'], { ...sound, partitions: 3, skew: [1, 1, 8] }, {}],
  [['no-committed-readers'], sound, null],
])('the findings are %j for a topic with %o', async (kinds, topic, group) => {
  const watch = new SimulatedWatch();
  watch.cluster.addTopic({ name: 'orders', ...topic });
  if (group) watch.cluster.addGroup({ id: 'billing', topics: ['orders'], ...group });
  await watch.run(HOUR);
  expect(watch.topic('orders').findings.map(({ kind }) => kind)).toEqual(kinds);
});

test.each([
  { caughtUp: false, kinds: ['config-changed', 'config-changed', 'raise-reverted'] },
  { caughtUp: true, kinds: ['config-changed', 'config-changed'] },
])(
  'a raise that goes back is reported only if still needed (caught up: $caughtUp)',
  async ({ caughtUp, kinds }) => {
    const watch = new SimulatedWatch();
    const topic = watch.cluster.addTopic({ name: 'orders', ...sound });
    const group = watch.cluster.addGroup({ id: 'billing', topics: ['orders'], readRate: 0 });
    watch.skip(22 * HOUR);
    await watch.run(MINUTE);
    topic.set({ retentionMs: 3 * DAY });
    if (caughtUp) group.set({ readRate: 1e6 });
    await watch.run(2 * MINUTE);
    topic.set({ retentionMs: DAY });
    await watch.run(MINUTE);
    expect(watch.events.filter(({ group }) => group === null).map(({ kind }) => kind)).toEqual(kinds);
    expect(watch.topic('orders').findings.filter(({ kind }) => kind === 'raise-reverted')).toHaveLength(
      caughtUp ? 0 : 1,
    );
  },
);
