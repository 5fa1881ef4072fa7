import { describe, expect, test } from 'vitest';
import { MINUTE, SECOND } from '../index';
import { AN_HOUR, gists, stage } from '../testing/paged-watch';
import { stageDefaults } from '../testing/simulated-watch';

/** A reader that has read all ten records of a quiet topic. */
async function caughtUp(transactional = false) {
  const staged = stage({ writeRate: 0, transactional });
  staged.orders.write(10);
  await staged.watch.run(2 * MINUTE);
  return staged;
}

test('one unread record on a cluster without transactions is critical, and then a certain loss', async () => {
  const { watch, orders, billing } = await caughtUp();
  billing.halt(1);
  orders.write(1);
  await watch.run(70 * MINUTE);
  expect(gists(watch.pages)).toEqual(['billing critical', 'billing lost']);
  expect(watch.lossesOf('billing')).toMatchObject([
    { certainty: 'certain', ranges: [{ from: 10n, to: 11n }] },
  ]);
});

describe('where there are transactions and the end has stopped moving', () => {
  async function leaveUnread(members: number, offsets: number) {
    const { watch, orders, billing } = await caughtUp();
    if (members === 0) billing.halt(0);
    orders.abort(offsets - 1);
    await watch.run(70 * MINUTE);
    return watch;
  }

  test.each([
    [22, 1],
    [100, 1],
    [3, 0],
    [1, 0],
  ])('%i offsets left by %i members are a warning and a possible loss', async (offsets, members) => {
    const watch = await leaveUnread(members, offsets);
    expect(watch.messages.map(({ alerts }) => alerts[0])).toMatchObject([
      { severity: 'warning', quietReason: 'markers' },
      { severity: 'lost', quietReason: 'markers' },
    ]);
    expect(watch.pages).toEqual([]);
    expect(watch.lossesOf('billing')).toMatchObject([
      { certainty: 'possible', markersOnly: false, ranges: [{ from: 10n, to: BigInt(10 + offsets) }] },
    ]);
  });

  test.each([
    [101, 1],
    [4, 0],
  ])('%i offsets left by %i members page before they go', async (offsets, members) => {
    const watch = await leaveUnread(members, offsets);
    expect(gists(watch.pages)[0]).toBe('billing critical');
    expect(watch.pages[0]!.createdAt).toBeLessThan(watch.cluster.deletions[0]!.at);
    expect(watch.lossesOf('billing')).toHaveLength(1);
  });

  test('a stopped reader whose four offsets went is lost, not caught up', async () => {
    const watch = await leaveUnread(0, 4);
    expect(watch.subscription('billing')).toMatchObject({ status: 'lost', lost: 4n });
    expect(watch.lossesOf('billing')).toMatchObject([{ certainty: 'possible' }]);
  });

  test('the one offset that a reader has always stayed short of is only listed', async () => {
    const { watch, now } = await caughtUp(true);
    await watch.run(70 * MINUTE);
    expect(now()).toMatchObject({ status: 'ok', lost: 0n });
    expect(watch.lossesOf('billing')).toMatchObject([{ markersOnly: true, ranges: [{ from: 9n, to: 10n }] }]);
    expect(watch.sent).toEqual([]);
  });
});

test('a hung reader of a slow trickle of transactions pages, however few offsets it has left', async () => {
  const { watch, orders, billing } = await caughtUp(true);
  billing.halt(1);
  orders.set({ writeRate: 1 / 60 });
  await watch.run(58 * MINUTE);
  expect(gists(watch.pages)).toEqual(['billing critical']);
});

test('new records behind an old transaction marker have their own age, and leave the group ok', async () => {
  const { watch, orders, billing, now } = stageDefaults(
    { writeRate: 0, transactional: true, ...AN_HOUR },
    { readRate: 0, members: 1 },
  );
  orders.write(6);
  billing.seek(5);
  await watch.run(55 * MINUTE);
  orders.write(20);
  await watch.run(30 * SECOND);
  expect(now()).toMatchObject({ status: 'ok', lag: 21n, lagAgeMs: 30 * SECOND });
});
