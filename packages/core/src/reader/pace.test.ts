import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../index';
import { START, stageDefaults } from '../testing/simulated-watch';

test('a slow reader gets the time at which it will really lose data', async () => {
  const { watch, now } = stageDefaults({ retentionMs: DAY, segmentMs: 10 * MINUTE }, { readRate: 50 });
  await watch.run(4 * HOUR);
  expect(now()).toMatchObject({ activity: 'falling-behind', timeToCatchUpMs: null });
  expect(now().readRecordsPerSecond).toBeCloseTo(50, 0);
  expect(now().timeToLossMs! / HOUR).toBeCloseTo(44, 0);
  watch.skip(3 * DAY);
  expect((watch.cluster.losses[0]!.at - START) / HOUR).toBeCloseTo(48, 0);
});

test('a reader that gains gets the time at which it will have caught up', async () => {
  const { watch, billing, now } = stageDefaults({}, { readRate: 0 });
  watch.skip(10 * HOUR);
  billing.set({ readRate: 300 });
  await watch.run(HOUR);
  expect(now()).toMatchObject({ activity: 'keeping-up', timeToLossMs: null });
  expect(now().timeToCatchUpMs! / HOUR).toBeCloseTo(4, 1);
});

test.each([
  { members: 1, activity: 'stalled', afterMs: 5 * MINUTE + 30 * SECOND },
  { members: 0, activity: 'stopped', afterMs: MINUTE },
])('with $members members and no progress a group is $activity', async ({ members, activity, afterMs }) => {
  const { watch, billing, now } = stageDefaults();
  await watch.run(HOUR);
  billing.set({ readRate: 0, members });
  await watch.run(afterMs + 30 * SECOND);
  expect(now()).toMatchObject({ activity, readRecordsPerSecond: 0, timeToLossMs: now().headroomMs });
});
