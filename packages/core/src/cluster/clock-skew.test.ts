import { afterEach, expect, test, vi } from 'vitest';
import { HOUR, MINUTE } from '../index';
import { gists, stage } from '../testing/paged-watch';

afterEach(() => vi.useRealTimers());

/** A hung reader with three minutes left, seen by an agent whose clock is `clock.behindMs` slow. */
function withClockBehind(behindMs: number) {
  const staged = stage({}, { readRate: 0, members: 1 });
  const { watch } = staged;
  const clock = { behindMs };
  vi.useFakeTimers({ toFake: ['Date'] });
  watch.tamper((snapshot) => {
    snapshot.sampledAt -= clock.behindMs;
    vi.setSystemTime(snapshot.sampledAt);
  });
  watch.skip(56 * MINUTE);
  return { ...staged, clock };
}

test('a clock that is 30 minutes slow is reported, and the deadline is as near as it really is', async () => {
  const { watch, now } = withClockBehind(30 * MINUTE);
  await watch.run(MINUTE);
  watch.restart();
  await watch.poll();
  expect(watch.assessment.problems).toMatchObject([
    { kind: 'clock', message: expect.stringMatching(/(29|30)m/) },
  ]);
  expect(now().headroomMs! / MINUTE).toBeCloseTo(3, 1);
  await watch.run(30 * MINUTE);
  expect(watch.pages[0]!.createdAt + 30 * MINUTE).toBeLessThan(watch.cluster.losses[0]!.at);
});

test('a clock that is put right is no longer reported, and the deadline stays true', async () => {
  const { watch, clock, now } = withClockBehind(30 * MINUTE);
  await watch.run(MINUTE);
  clock.behindMs = 0;
  await watch.run(MINUTE);
  expect(watch.assessment.problems).toEqual([]);
  expect(now().headroomMs! / MINUTE).toBeCloseTo(2, 1);
});

test('back-dated records never move a deadline later', async () => {
  const { watch, orders, now } = withClockBehind(0);
  orders.set({ backdateMs: 30 * MINUTE });
  await watch.run(MINUTE);
  expect(watch.assessment.problems).toEqual([]);
  expect(now().headroomMs! / MINUTE).toBeCloseTo(3, 1);
});

test('one producer of three that dates its records ahead is not taken for a slow clock', async () => {
  const { watch, billing } = withClockBehind(0);
  billing.set({ readRate: 1e6 });
  watch.cluster.addTopic({ name: 'refunds', writeRate: 1 });
  watch.cluster.addTopic({ name: 'ahead', writeRate: 1, backdateMs: -HOUR });
  await watch.run(10 * MINUTE);
  expect(watch.assessment.problems).toEqual([]);
  expect(gists(watch.sent)).toEqual([]);
});
