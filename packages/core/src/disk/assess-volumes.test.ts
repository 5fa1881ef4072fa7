import { dailyCycle } from '@tideline/lab/simulated';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../index';
import { SimulatedWatch } from '../testing/simulated-watch';

const GB = 1e9;

describe('time until a volume is full', () => {
  async function volumeWith(topic, volumeBytes, warmUpMs = 0) {
    const watch = new SimulatedWatch({ volumeBytes });
    watch.cluster.addTopic({ name: 'orders', writeRate: 1000, ...topic });
    watch.skip(warmUpMs);
    await watch.run(2 * HOUR);
    return watch;
  }

  test('unlimited retention fills it at the write rate', async () => {
    const [volume] = (await volumeWith({ retentionMs: 'unlimited' }, 36 * GB)).assessment.volumes;
    expect(volume).toMatchObject({ outlook: 'filling', topics: [{ topic: 'orders' }] });
    expect(volume!.timeToFullMs! / HOUR).toBeCloseTo(8, 1);
    expect(volume!.growthBytesPerSecond).toBeCloseTo(1e6, -3);
  });

  test.each([{ retentionMs: 9 * HOUR }, { retentionBytes: 30 * GB }])(
    '%o stops the growth first',
    async (limit) => {
      const [volume] = (await volumeWith(limit, 36 * GB)).assessment.volumes;
      expect(volume).toMatchObject({ outlook: 'stable', timeToFullMs: null });
    },
  );

  test('a sawtooth with a daily cycle on a volume that is two thirds full is never growth', async () => {
    const writeRate = (at) => 1000 * dailyCycle(at, 0.4);
    const watch = await volumeWith(
      { writeRate, retentionMs: 3 * DAY, segmentBytes: 20 * GB },
      420 * GB,
      10 * DAY,
    );
    const outlooks = new Set();
    await watch.run(DAY, ({ volumes }) => outlooks.add(volumes[0]!.outlook));
    expect([...outlooks]).toEqual(['stable']);
  });

  test('traffic that triples on a full log fills it, less what retention deletes meanwhile', async () => {
    const watch = new SimulatedWatch({ volumeBytes: 150 * GB });
    const topic = watch.cluster.addTopic({
      name: 'orders',
      writeRate: 1000,
      retentionMs: DAY,
      segmentBytes: GB / 4,
    });
    watch.skip(3 * DAY);
    topic.set({ writeRate: 3000 });
    await watch.run(HOUR + MINUTE);
    const { timeToFullMs, freeBytes } = watch.assessment.volumes[0]!;
    expect(timeToFullMs! / ((freeBytes! / 2e6) * 1000)).toBeCloseTo(1, 0.7);
  });

  test('a replica that is being copied in is not growth', async () => {
    const watch = await volumeWith({ retentionMs: HOUR }, 36 * GB, DAY);
    const read = watch.cluster.read.bind(watch.cluster);
    let copiedBytes = 0;
    watch.cluster.read = async (request) => {
      const snapshot = await read(request);
      copiedBytes += 0.2 * GB;
      snapshot.volumes.push({
        broker: 9,
        path: '/data',
        totalBytes: 10 * GB,
        freeBytes: 10 * GB - copiedBytes,
        error: null,
      });
      snapshot.topics[0]!.partitions[0]!.replicas.push({ broker: 9, path: '/data', sizeBytes: copiedBytes });
      return snapshot;
    };
    await watch.run(8 * MINUTE);
    expect(watch.assessment.volumes[1]).toMatchObject({ outlook: 'stable', logBytes: 3.2 * GB });
  });
});
