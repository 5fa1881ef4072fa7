import { describe, expect, test, vi } from 'vitest';
import { DEFAULT_RULE } from '../../model/settings';
import { stage } from '../../testing/paged-watch';
import { DAY, HOUR, MINUTE } from '../../text/duration';
import { newHold } from './new-hold';

const RULES = {
  commandConfig: null,
  properties: {},
  topics: ['orders*'],
  automatic: true,
  maxRetentionMs: DAY,
  maxDiskUsed: 0.8,
};
/** An hour of the topic. */
const HOUR_BYTES = 36e6;

/** A reader that has just stopped. */
async function stopped(rules = {}, topic = {}, cluster = {}) {
  const scene = stage(topic, {}, cluster);
  const { watch, billing, orders } = scene;
  watch.policy.cluster.holds = rules && { ...RULES, ...rules };
  const original = orders.config;
  watch.skip(2 * HOUR);
  await watch.run(10 * MINUTE);
  billing.halt(0);
  const hold = () => [...watch.holds.values()].at(-1)!;
  return {
    ...scene,
    original,
    hold,
    steps: () =>
      watch.messages.flatMap(({ alerts }) =>
        alerts.filter(({ kind }) => kind === 'hold-step').map(({ summary }) => summary),
      ),
    async press(buysMs) {
      const request = newHold(
        watch.context('billing'),
        { author: 'Ana', buysMs },
        `asked-${watch.holds.size}`,
        watch.cluster.now,
      );
      watch.holds.set(request.id, request);
      await watch.run(MINUTE);
    },
    async resume() {
      billing.set({ readRate: 1000, members: 1 });
      await watch.run(15 * MINUTE);
    },
  };
}

describe('an automatic hold', () => {
  test.each([
    ['time', {}],
    ['size', { retentionMs: 7 * DAY, retentionBytes: HOUR_BYTES }],
  ])(
    'keeps the records of a reader that outlasts a limit by %s, pages nobody, and is undone',
    async (_, topic) => {
      const { watch, orders, original, hold, steps, resume } = await stopped({}, topic);
      await watch.run(3 * HOUR);
      expect(steps()[0]).toMatch(/^Tideline holds orders: it raised retention/);
      expect(steps().length).toBeGreaterThan(3);
      expect(steps().length).toBeLessThan(9);
      expect(watch.openAlerts).toContainEqual(
        expect.objectContaining({
          severity: 'warning',
          summary: expect.stringContaining('can extend it until about'),
        }),
      );
      expect((hold().lastsUntil! - watch.cluster.now) / HOUR).toBeCloseTo(21, 0);

      await resume();
      expect(orders.config).toEqual(original);
      expect(steps().at(-1)).toMatch(/^Tideline released its hold on orders/);
      expect([...watch.raises.values()]).toMatchObject([{ state: 'ended', told: false }]);
      expect([...watch.cluster.losses, ...watch.pages]).toEqual([]);
    },
  );

  test.each([
    ['maxRetention', { maxRetentionMs: 2 * HOUR }, {}],
    ['maxDiskUsed', {}, { volumeBytes: 3 * HOUR_BYTES }],
  ])('stops at %s, and pages with the deadline that remains', async (bound, rules, cluster) => {
    const { watch, orders, steps } = await stopped(rules, {}, cluster);
    await watch.run(3 * HOUR, ({ volumes: [volume] }) =>
      expect(volume!.freeBytes! / volume!.totalBytes!).toBeGreaterThanOrEqual(0.2),
    );
    const [page] = watch.pages[0]!.alerts;
    expect(page!.summary).toMatch(new RegExp(`Tideline cannot hold orders any longer: .*${bound}`));
    expect(page!.deadlineAt! - watch.pages[0]!.createdAt).toBeGreaterThan(
      0.2 * Number(orders.config.retentionMs),
    );
    expect(watch.cluster.losses[0]!.at).toBeGreaterThanOrEqual(page!.deadlineAt!);
    expect(orders.config.retentionMs).toBeLessThanOrEqual(2.2 * HOUR);
    expect(steps().filter((step) => step.includes('cannot'))).toHaveLength(1);
  });

  test.each([
    ['sizes are withheld', {}, { showsBrokers: false }],
    ['the topic is tiered', { tiered: true }, {}],
  ])('is refused where %s, and the ordinary page goes out', async (_, topic, cluster) => {
    const { watch, orders, original, steps } = await stopped({}, topic, cluster);
    await watch.run(55 * MINUTE);
    expect(steps()).toEqual([expect.stringContaining('disk use cannot be forecast')]);
    expect(orders.config).toEqual(original);
    expect(watch.pages).toHaveLength(1);
  });

  test('that the broker refuses says why once, pages as usual, and works once it is allowed', async () => {
    const { watch, hold, steps } = await stopped();
    watch.cluster.changeRefusal = 'a policy of the cluster refuses it';
    await watch.run(55 * MINUTE);
    expect(steps()).toEqual(['Tideline cannot hold orders: a policy of the cluster refuses it.']);
    expect(watch.pages[0]!.alerts[0]!.summary).toContain('a policy of the cluster refuses it');
    watch.cluster.changeRefusal = null;
    await watch.run(HOUR);
    expect(hold().state).toBe('active');
    expect(watch.cluster.losses).toEqual([]);
  });

  test.each([HOUR, 2 * HOUR])(
    "leaves someone else's value of %i ms for as long as the trouble lasts",
    async (retentionMs) => {
      const { watch, orders, billing, hold, steps, resume } = await stopped();
      await watch.run(50 * MINUTE);
      orders.set({ retentionMs });
      await watch.run(2 * HOUR);
      expect(steps().at(-1)).toMatch(/^Someone else changed retention.ms .* has stopped its hold\.$/);
      expect(watch.pages).not.toEqual([]);
      await resume();
      expect(orders.config.retentionMs).toBe(retentionMs);

      billing.halt(0);
      await watch.run(retentionMs);
      expect(hold()).toMatchObject({ state: 'active', base: { retentionMs } });
    },
  );

  test('is not released while a reader cannot be seen', async () => {
    const { watch, hold, resume } = await stopped();
    watch.cluster.addGroup({ id: 'audit', topics: ['orders'], from: 'latest' });
    await watch.run(HOUR);
    watch.cluster.failingGroups.add('audit');
    await resume();
    expect(hold()).toMatchObject({ state: 'active', waitsFor: expect.stringContaining('audit') });
  });

  test.each([
    [
      'was deleted with unread records',
      (cluster) => cluster.deleteGroup('billing'),
      'billing (no longer listed)',
    ],
    [
      'commits nothing',
      (cluster) => cluster.addGroup({ id: 'cache', topics: ['orders'], commits: 'never' }),
      'cache on orders',
    ],
  ])('waits for a person to release it where a reader %s', async (_, change, named) => {
    const { watch, orders, original, hold, steps, resume } = await stopped();
    await watch.run(HOUR);
    change(watch.cluster);
    await resume();
    await watch.run(HOUR);
    expect(hold().state).toBe('active');
    expect(steps().filter((step) => step.includes('cannot release'))).toEqual([
      expect.stringContaining(named),
    ]);
    hold().releaseAskedBy = 'Ana';
    await watch.run(MINUTE);
    expect(orders.config).toEqual(original);
  });

  test.each([
    [24, 20],
    [0, 30],
  ])('is not released and started in turn under lines of %i and %i minutes', async (warning, critical) => {
    const { watch, resume } = await stopped();
    const line = (minutes) => ({ durationMs: minutes * MINUTE, share: null });
    watch.policy.rules = [{ ...DEFAULT_RULE, warning: line(warning), critical: line(critical) }];
    await watch.run(HOUR);
    await resume();
    expect([...watch.holds.values()]).toMatchObject([{ state: 'released' }]);
  });

  test('stops, and says so, when something undoes each change before the next poll', async () => {
    const { watch, orders, steps } = await stopped();
    const changeLimits = vi.spyOn(watch.cluster, 'changeLimits');
    await watch.run(HOUR, () => orders.set({ retentionMs: HOUR }));
    expect(changeLimits).toHaveBeenCalledTimes(3);
    expect(steps()).toEqual([expect.stringMatching(/^Something keeps undoing/)]);
  });

  test('says that it has ended when its topic is no longer watched', async () => {
    const { watch, steps } = await stopped();
    await watch.run(HOUR);
    watch.policy.cluster.topics.exclude = ['orders'];
    watch.tamper((snapshot) => Object.assign(snapshot, { topics: [] }));
    await watch.run(MINUTE);
    expect(steps().at(-1)).toContain('its limits stay raised');
  });

  test('starts for no dormant or retired reader, and on no other topic', async () => {
    const { watch } = await stopped();
    watch.cluster.addTopic({ name: 'payments', writeRate: 1, retentionMs: HOUR });
    const ledger = watch.cluster.addGroup({ id: 'ledger', topics: ['payments'] });
    await watch.run(MINUTE);
    ledger.halt(1);
    watch.cluster.addGroup({ id: 'script', topics: ['orders'], readRate: 0, from: 'latest' });
    watch.policy.retirements = [
      { id: '', match: { group: 'billing' }, author: '', reason: '', createdAt: watch.cluster.now },
    ];
    await watch.run(2 * HOUR);
    expect(watch.holds.size).toBe(0);
  });

  test('says once that only a dormant reader keeps it up', async () => {
    const { watch, hold, steps, resume } = await stopped();
    watch.cluster.addGroup({ id: 'script', topics: ['orders'], readRate: 0, from: 'latest' });
    await watch.run(HOUR);
    await resume();
    await watch.run(HOUR);
    expect(hold().state).toBe('active');
    expect(
      steps().filter((step) => step.includes('only dormant readers still need it: script')),
    ).toHaveLength(1);
  });

  test.each([
    ['has been lowered', { 'retention.ms': DAY }],
    ['cannot be seen', {}],
  ])('sets the original by name, where the default that it would go back to %s', async (_, defaults) => {
    const { watch, orders, billing, resume } = await stopped(
      { maxRetentionMs: 14 * DAY },
      {},
      { commitRetentionMs: 30 * DAY },
    );
    orders.alter([{ setting: 'retention.ms', value: 'inherited' }]);
    billing.halt(1);
    watch.skip(6.9 * DAY);
    await watch.run(10 * MINUTE);
    watch.tamper(({ brokers: [broker] }) => Object.assign(broker!, { defaults }));
    billing.seek('latest');
    await resume();
    expect(orders.config).toMatchObject({ retentionMs: 7 * DAY, inherited: ['retention.bytes'] });
    expect([...watch.raises.values()]).toMatchObject([
      { state: 'ended', original: { retentionMs: 7 * DAY } },
    ]);
  });
});

describe('a hold that a person asks for', () => {
  test('buys that time, is not extended, and waits for a person to release it', async () => {
    const { watch, orders, original, now, hold, press, resume } = await stopped({ automatic: false });
    await watch.run(50 * MINUTE);
    const { earliestLossAt } = now();
    await press(6 * HOUR);
    expect(now().earliestLossAt! - earliestLossAt!).toBeGreaterThanOrEqual(6 * HOUR);
    expect(hold().summary).toMatch(/^Tideline holds orders, as Ana asked/);
    await press(HOUR);
    expect(hold()).toMatchObject({ state: 'active', base: { retentionMs: HOUR } });

    await resume();
    expect([...watch.raises.values()]).toMatchObject([{ state: 'safe-to-undo', told: true }]);
    hold().releaseAskedBy = 'Ana';
    await watch.run(MINUTE);
    expect(orders.config).toEqual(original);
  });

  test('ahead of planned work lasts for all the time that was asked, though the reader is safe', async () => {
    const { watch, hold, press, resume } = await stopped();
    await press(2 * HOUR);
    await press(HOUR);
    await resume();
    await watch.run(2.5 * HOUR);
    expect([hold().state, watch.raises.size]).toEqual(['active', 1]);
    await watch.run(20 * MINUTE);
    expect(hold().state).toBe('released');
  });

  test('gets what the bounds allow, and is told so', async () => {
    const { orders, hold, press } = await stopped({ automatic: false, maxRetentionMs: 3 * HOUR });
    await press(DAY);
    expect(orders.config.retentionMs).toBe(3 * HOUR);
    expect(hold().summary).toContain('maxRetention is 3h');
    await press(DAY);
    expect(hold()).toMatchObject({ state: 'active', obstacle: { kind: 'max-retention' } });
  });

  test('is applied where disk use is unknown, and says so', async () => {
    const { hold, press } = await stopped({ automatic: false }, {}, { showsBrokers: false });
    await press(HOUR);
    expect(hold()).toMatchObject({
      state: 'active',
      summary: expect.stringContaining('disk use cannot be forecast'),
    });
  });

  test('ends, and leaves the limits, when its raise is made permanent', async () => {
    const { watch, orders, hold, press, resume } = await stopped();
    await press(HOUR);
    const { config } = orders;
    [...watch.raises.values()][0]!.permanentBy = 'Ana';
    await resume();
    await watch.run(HOUR);
    expect([hold().state, orders.config]).toEqual(['ended', config]);
  });
});

test('without holds in the config, a reader in danger causes no change, and none can be asked for', async () => {
  const { watch, press } = await stopped(null);
  const changeLimits = vi.spyOn(watch.cluster, 'changeLimits');
  await watch.run(HOUR);
  await expect(press(HOUR)).rejects.toThrow('so Tideline only reads it');
  expect(changeLimits).not.toHaveBeenCalled();
});

test('a Spark reader is held, and not released while its source is down', async () => {
  const { watch, billing, orders } = stage({}, { type: 'spark' });
  watch.policy.cluster.holds = RULES;
  await watch.run(10 * MINUTE);
  billing.halt(0);
  await watch.run(2 * HOUR);
  watch.cluster.failingGroups.add('billing');
  billing.set({ readRate: 1000 });
  await watch.run(30 * MINUTE);
  expect(orders.config.retentionMs).toBeGreaterThan(2 * HOUR);
  watch.cluster.failingGroups.clear();
  await watch.run(15 * MINUTE);
  expect([orders.config.retentionMs, watch.cluster.losses]).toEqual([HOUR, []]);
});
