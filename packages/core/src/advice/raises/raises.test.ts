import { describe, expect, test } from 'vitest';
import { messageOf } from '../../alerts';
import { stage } from '../../testing/paged-watch';
import { DAY, HOUR, MINUTE } from '../../text/duration';
import { remedyFor } from '../remedy';

/** A reader that has been stopped for 50 minutes of an hour. */
async function critical(topic = {}) {
  const scene = stage(topic);
  const { watch, billing } = scene;
  watch.skip(2 * HOUR);
  await watch.run(5 * MINUTE);
  billing.halt(0);
  await watch.run(50 * MINUTE);
  return {
    ...scene,
    raise: () => [...watch.raises.values()].at(-1)!,
    notices: () => watch.messages.filter(({ alerts }) => alerts[0]!.kind === 'raise-safe-to-undo'),
    async set(changes) {
      scene.orders.set(changes);
      await watch.run(MINUTE);
    },
    async resume() {
      billing.set({ readRate: 1000, members: 1 });
      await watch.run(10 * MINUTE);
    },
  };
}

describe('a raise for a reader at risk', () => {
  test('is recorded with its original, who needed it, and the disk that it costs', async () => {
    const { watch, raise, set } = await critical();
    await set({ retentionMs: DAY });
    await watch.run(2 * HOUR);
    expect(raise()).toMatchObject({
      state: 'needed',
      summary: 'billing would be at risk under the old limits.',
      original: { retentionMs: HOUR, inherited: ['retention.bytes'] },
      neededBy: ['billing'],
    });
    expect(raise().extraBytes! / (2 * 3600 * 10_000)).toBeCloseTo(1, 0);
  });

  test('and those that follow it have one undo, to the first original, on the remedy too', async () => {
    const { watch, raise, set } = await critical();
    await set({ retentionMs: 2 * HOUR });
    await set({ retentionMs: DAY });
    await set({ retentionMs: 12 * HOUR });
    expect(watch.raises.size).toBe(1);
    expect(raise().undoCommand).toMatch(/--add-config retention.ms=3600000$/);
    expect(remedyFor(watch.context('billing'), DAY)!.undo.command).toBe(raise().undoCommand);
  });

  test('is said once to be safe to undo, with the command and no page, and ends with the undo', async () => {
    const { watch, billing, raise, notices, set, resume } = await critical();
    await set({ retentionMs: DAY });
    expect(notices()).toEqual([]);
    await resume();
    expect(raise().state).toBe('safe-to-undo');
    expect(messageOf(notices()[0]!).items[0]!.actions).toMatchObject([{ command: raise().undoCommand }]);

    billing.halt(0);
    await watch.run(40 * MINUTE);
    expect(raise().state).toBe('needed');
    await resume();
    expect(notices()).toHaveLength(1);
    expect(watch.pages).toHaveLength(1);
    await set({ retentionMs: HOUR });
    expect(raise()).toMatchObject({ state: 'ended', summary: 'It was undone.' });
  });

  test.each([
    ['its coordinator fails', (cluster) => cluster.failingGroups.add('billing')],
    ['a broker is down', (cluster) => cluster.downBrokers.add(1)],
    ['the cluster cannot be read', (cluster) => Object.assign(cluster, { unreachable: true })],
  ])('is not safe to undo while %s', async (_, fail) => {
    const { watch, raise, set, resume } = await critical();
    await set({ retentionMs: DAY });
    await resume();
    fail(watch.cluster);
    await watch.run(MINUTE);
    expect(raise().state).toBe('needed');
  });

  test('waits for another reader that has come to rely on it, until that is retired', async () => {
    const { watch, raise, set, resume } = await critical();
    await set({ retentionMs: DAY });
    watch.cluster.addGroup({ id: 'script', topics: ['orders'], readRate: 0 });
    await resume();
    expect(raise()).toMatchObject({ state: 'needed', neededBy: ['billing', 'script'] });
    watch.policy.retirements = [
      { id: '', match: { group: 'script' }, author: '', reason: '', createdAt: watch.cluster.now },
    ];
    await watch.run(MINUTE);
    expect(raise().state).toBe('safe-to-undo');
  });

  test('that is reverted is said to be, in the page that follows', async () => {
    const { watch, raise, set } = await critical();
    watch.policy.cluster.managedBy = 'terraform';
    await set({ retentionMs: 2 * HOUR });
    await set({ retentionMs: DAY });
    await set({ retentionMs: HOUR });
    const revert = /went back to 1h after 1m, while a group still needs it. Terraform undoes/;
    expect(raise()).toMatchObject({ state: 'ended', summary: expect.stringMatching(revert) });
    expect(messageOf(watch.pages.at(-1)!).items[0]!.actions[0]!.purpose).toMatch(revert);
  });

  test('ends with its topic', async () => {
    const { watch, raise, set } = await critical();
    await set({ retentionMs: DAY });
    watch.cluster.deleteTopic('orders');
    await watch.run(MINUTE);
    expect(raise().state).toBe('ended');
  });
});

test('a raise that no reader needed is not recorded', async () => {
  const { watch, orders } = stage();
  await watch.run(10 * MINUTE);
  orders.set({ retentionMs: DAY });
  await watch.run(MINUTE);
  expect(watch.raises.size).toBe(0);
});
