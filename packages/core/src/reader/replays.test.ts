import { describe, expect, test } from 'vitest';
import { stage } from '../testing/paged-watch';
import { DAY, HOUR, MINUTE, SECOND } from '../text/duration';

const QUICK_CHECKS = { retentionCheckIntervalMs: 30 * SECOND };
const BY_SIZE = { retentionMs: 4 * HOUR, segmentMs: 7 * DAY, segmentBytes: 6e6 };
const BY_TIME = { retentionMs: 4 * HOUR, segmentMs: 10 * MINUTE };

describe.each([
  ['a tiered topic whose records have shrunk', { ...BY_SIZE, tiered: true }, { recordBytes: 250 }, HOUR],
  ['a tiered topic whose segment.ms was raised', { ...BY_TIME, tiered: true }, { segmentMs: HOUR }, HOUR],
  ['a tiered topic that is as it was', { ...BY_TIME, tiered: true }, {}, HOUR],
  ['a topic whose segment.ms was raised', BY_TIME, { segmentMs: HOUR }, HOUR],
  ['a topic whose segment.bytes was raised', BY_SIZE, { segmentBytes: 24e6 }, HOUR],
  ['a topic whose records have shrunk', BY_SIZE, { recordBytes: 250 }, 3 * HOUR],
])('at the start of %s', (_, topic, change, changedAgoMs) => {
  /** The old segments hold ten minutes each, and the next goes in 13. */
  function staged() {
    const scene = stage(topic, {}, QUICK_CHECKS);
    scene.watch.skip(5 * HOUR);
    scene.orders.set(change);
    scene.watch.skip(changedAgoMs - 3 * MINUTE);
    return scene;
  }

  async function replay(readRate: number) {
    const { watch, billing } = staged();
    await watch.run(10 * MINUTE);
    billing.set({ readRate });
    billing.seek('earliest');
    await watch.run(10 * MINUTE);
    return watch;
  }

  test('a replay that leaves the oldest segment in time pages nobody', async () => {
    const watch = await replay(100);
    expect(watch.cluster.losses).toEqual([]);
    expect(watch.pages).toEqual([]);
  });

  test('a replay that is too slow is paged first', async () => {
    const watch = await replay(15);
    expect(watch.pages[0]!.createdAt).toBeLessThan(watch.cluster.losses[0]!.at - MINUTE);
  });

  test('a reader that is hung at first sight is paged first', async () => {
    const { watch, billing } = staged();
    watch.skip(10 * MINUTE);
    billing.halt(1);
    billing.seek('earliest');
    await watch.run(10 * MINUTE);
    expect(watch.pages[0]!.createdAt).toBeLessThan(watch.cluster.losses[0]!.at - MINUTE);
  });
});

test.each([2, 10])(
  'a reader that goes back to one offset every %i minutes is paged in good time',
  async (minutes) => {
    const { watch, billing, now } = stage({ retentionMs: 4 * HOUR }, { readRate: 25 });
    watch.skip(5 * HOUR);
    await watch.run(5 * MINUTE);
    const checkpoint = Number(now().partitions[0]!.committed);
    const deadlineAt = watch.cluster.now + 4 * HOUR;
    while (watch.cluster.now < deadlineAt) {
      billing.seek(checkpoint);
      await watch.run(minutes * MINUTE);
    }
    expect(watch.messages[0]!.createdAt).toBeLessThan(deadlineAt - 80 * MINUTE);
    expect(watch.pages[0]!.createdAt).toBeLessThan(deadlineAt - 30 * MINUTE);
  },
);

test('a replay through small segments that no poll saw is paged first, after a raise of their size', async () => {
  const { watch, orders, billing } = stage(
    { retentionMs: 4 * HOUR, segmentMs: 5 * MINUTE },
    { readRate: 15 },
  );
  watch.skip(10 * MINUTE);
  await watch.run(2 * MINUTE);
  watch.skip(6 * HOUR);
  orders.set({ segmentMs: 2 * HOUR });
  await watch.run(MINUTE);
  billing.set({ readRate: 30 });
  billing.seek('earliest');
  await watch.run(20 * MINUTE);
  expect(watch.pages[0]!.createdAt).toBeLessThan(watch.cluster.losses[0]!.at);
});

describe('on a log with segments of an hour', () => {
  const HOURLY = { retentionMs: 4 * HOUR, segmentMs: HOUR };

  test('a safe replay that is started again once pages nobody', async () => {
    const { watch, billing } = stage(HOURLY, { readRate: 100 });
    watch.skip(6 * HOUR + 5 * MINUTE);
    for (const minutes of [10, 4]) {
      await watch.run(minutes * MINUTE);
      billing.seek('earliest');
    }
    await watch.run(35 * MINUTE);
    expect(watch.pages).toEqual([]);
  });

  test('a safe replay pages nobody for having been started again on an earlier day', async () => {
    const { watch, billing } = stage(HOURLY, { readRate: 100 });
    watch.skip(6 * HOUR + 5 * MINUTE);
    for (const minutes of [10, 4]) {
      await watch.run(minutes * MINUTE);
      billing.seek('earliest');
    }
    await watch.run(81 * MINUTE);
    billing.halt(0);
    await watch.run(145 * MINUTE);
    billing.seek('earliest');
    billing.set({ readRate: 100, members: 1 });
    await watch.run(35 * MINUTE);
    expect(watch.cluster.losses).toEqual([]);
    expect(watch.pages).toEqual([]);
  });

  test('a safe replay pages nobody after a raise of the setting that rolls no segment', async () => {
    const { watch, orders, billing } = stage({ ...HOURLY, segmentBytes: 1e9 }, { readRate: 100 });
    watch.skip(6 * HOUR + 5 * MINUTE);
    await watch.run(5 * MINUTE);
    orders.set({ segmentBytes: 2e9 });
    await watch.run(5 * MINUTE);
    billing.seek('earliest');
    await watch.run(35 * MINUTE);
    expect(watch.pages).toEqual([]);
  });

  test('a new group that reads from the start pages nobody, whenever the next check is due', async () => {
    const { watch } = stage(HOURLY);
    watch.skip(6 * HOUR - 3 * MINUTE);
    await watch.run(13 * MINUTE);
    for (let index = 0; index < 10; index++) {
      watch.cluster.addGroup({ id: `new-${index}`, topics: ['orders'], readRate: 100 }).seek('earliest');
      await watch.run(30 * SECOND);
    }
    await watch.run(4 * MINUTE);
    expect(watch.pages).toEqual([]);
  });

  test('a small trim by hand does not pass for a segment that a slow replay has already left', async () => {
    const { watch, orders, billing, now } = stage(HOURLY, { readRate: 15 });
    watch.skip(6 * HOUR - 10 * MINUTE);
    await watch.run(30 * MINUTE);
    orders.deleteRecords(0, Number(now().partitions[0]!.start) + 20);
    await watch.run(40 * MINUTE);
    billing.seek('earliest');
    await watch.run(6 * MINUTE);
    expect(watch.pages[0]!.createdAt).toBeLessThan(watch.cluster.losses[0]!.at - 90 * SECOND);
  });
});
