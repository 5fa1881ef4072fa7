import { expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../index';
import { AN_HOUR } from '../../testing/paged-watch';
import { START, stageDefaults } from '../../testing/simulated-watch';

const kindsOf = (alerts) => alerts.map(({ kind }) => kind);

test("a slow reader's repeated losses are one incident that covers what the cluster really deleted", async () => {
  const { watch, billing } = stageDefaults({ retentionMs: HOUR, segmentMs: 10 * MINUTE }, { readRate: 20 });
  await watch.run(4 * HOUR);
  billing.set({ readRate: 10_000 });
  await watch.run(HOUR);
  const [incident, ...others] = watch.lossesOf('billing');
  expect(others).toEqual([]);
  expect(incident).toMatchObject({
    atFirstSight: false,
    certainty: 'possible',
    closedAt: expect.any(Number),
  });
  const unrecorded = watch.cluster.losses.filter(
    ({ from, to }) => !incident!.ranges.some((range) => range.from <= from && to <= range.to),
  );
  expect(unrecorded).toEqual([]);
});

test('a loss keeps its id across a restart, and its range grows with each deletion', async () => {
  const { watch, now } = stageDefaults({ retentionMs: HOUR, segmentMs: 10 * MINUTE }, { readRate: 0 });
  await watch.run(90 * MINUTE);
  watch.restart();
  await watch.run(HOUR);
  expect(watch.lossesOf('billing')).toMatchObject([
    {
      certainty: 'certain',
      commitsBefore: [{ partition: 0, offset: 0n }],
      ranges: [{ from: 0n, to: now().lost, cause: 'retention.ms' }],
    },
  ]);
  const { recordsFrom, recordsTo } = watch.lossesOf('billing')[0]!.ranges[0]!;
  expect(recordsFrom! - START).toBeLessThan(SECOND);
  expect(recordsTo! - START).toBeCloseTo((Number(now().lost) / 100) * SECOND, -4);
});

test('a loss and its reset, both while Tideline was down, are recorded as possible', async () => {
  const { watch, billing } = stageDefaults(
    { retentionMs: HOUR, segmentMs: 10 * MINUTE },
    { readRate: 0, reset: 'latest' },
  );
  await watch.run(30 * MINUTE);
  watch.skip(2 * HOUR);
  billing.set({ readRate: 1000 });
  watch.skip(MINUTE);
  await watch.poll();
  expect(watch.lossesOf('billing')).toMatchObject([
    { certainty: 'possible', ranges: [{ from: 0n, cause: 'retention.ms' }, { cause: 'skipped-by-reset' }] },
  ]);
});

test('a healthy group loses nothing when Tideline is down for longer than the window', async () => {
  const { watch } = stageDefaults({ retentionMs: HOUR, segmentMs: 10 * MINUTE });
  await watch.run(30 * MINUTE);
  watch.skip(5 * HOUR);
  await watch.run(MINUTE);
  expect(watch.lossesOf('billing')).toEqual([]);
});

test('a loss from before first sight does not hide the next one', async () => {
  const { watch, billing } = stageDefaults(AN_HOUR, { readRate: 0 });
  watch.skip(2 * HOUR);
  await watch.run(MINUTE);
  billing.set({ readRate: 20 });
  await watch.run(HOUR);
  expect(watch.lossesOf('billing').map(({ atFirstSight }) => atFirstSight)).toEqual([true, false]);
  expect(kindsOf(watch.openAlerts)).toEqual(['data-lost']);
});

test('a message keeps what is certainly lost apart from what may have been skipped', async () => {
  const { watch, billing, now } = stageDefaults(AN_HOUR);
  await watch.run(5 * MINUTE);
  billing.set({ readRate: 0 });
  await watch.run(80 * MINUTE);
  const lost = now().lost!.toLocaleString('en-US');
  billing.set({ readRate: 1e6 });
  await watch.run(30 * SECOND);
  expect(watch.openAlerts[0]!.summary).toMatch(
    new RegExp(`lost ${lost} unread .* may have lost [\\d,]+ more, if they were skipped`),
  );
});
