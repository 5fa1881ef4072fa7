import { expect, test } from 'vitest';
import { SimulatedWatch } from '../../testing/simulated-watch';
import { HOUR, MINUTE } from '../../text/duration';

test("every partition has a map, and an outline gives the commit's segment as a full map does", async () => {
  const watch = new SimulatedWatch();
  watch.cluster.addTopic({ name: 'orders', partitions: 5, writeRate: 10, segmentMs: 5 * MINUTE });
  const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'] });
  await watch.run(22 * MINUTE);
  billing.set({ readRate: 0 });
  await watch.run(HOUR / 2);
  const maps = watch.subscription('billing').partitions.map(({ segmentMap }) => segmentMap!.spans);
  const [full, outline] = [maps[0]!, maps[4]!];
  expect(full).toHaveLength(11);
  expect(outline.map(({ segments }) => segments)).toEqual([4, 1, 5, 1]);
  expect(outline[1]).toEqual(full[4]);
});
