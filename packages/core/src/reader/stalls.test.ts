import { everyDay } from '@tideline/lab/simulated';
import { describe, expect, test } from 'vitest';
import { DAY, DEFAULT_RULE, HOUR, MINUTE, messageOf, WEEK } from '../index';
import { gists, stage } from '../testing/paged-watch';
import { START } from '../testing/simulated-watch';

const A_WEEK = { retentionMs: WEEK, segmentMs: 6 * HOUR };
const FAST = 1e6;

const kindsOf = (notifications) =>
  notifications.flatMap(({ reason, alerts }) => alerts.map(({ kind }) => `${reason} ${kind}`));
const stallsOf = (watch) => watch.firings.filter(({ kind }) => kind === 'reader-stalled');

function under(watch, rule) {
  watch.policy.rules = [{ ...DEFAULT_RULE, name: 'fresh', ...rule }];
}

describe('reader-stalled', () => {
  test('tells of a consumer that died on a week of retention in 15 minutes, with the cause and no page', async () => {
    const { watch, billing, now } = stage(A_WEEK);
    await watch.run(10 * MINUTE);
    billing.halt(0);
    await watch.run(14 * MINUTE);
    expect(watch.openAlerts).toEqual([]);
    await watch.run(90_000);
    expect(now()).toMatchObject({ status: 'ok', stalledSince: expect.any(Number) });
    expect(kindsOf(watch.sent)).toEqual(['firing reader-stalled']);
    const [{ summary, facts }] = messageOf(watch.messages[0]).items;
    expect(summary).toContain('Why: The group has had no members since 2026-01-05 00:10:00 UTC.');
    expect(facts[0]).toMatchObject({
      label: 'Next step',
      value: expect.stringContaining('Start the consumer'),
    });

    watch.restart();
    await watch.run(5 * MINUTE);
    billing.set({ readRate: FAST, members: 1 });
    await watch.run(MINUTE);
    expect(gists(watch.sent)).toEqual(['billing stalled', 'billing recovered']);
    expect(messageOf(watch.messages[1]).items[0].summary).toMatch(
      /^It is reading again.*as last seen at.*no members/,
    );
  });

  test('fires for one partition while the others are read, and lasts until that one moves', async () => {
    const { watch, billing } = stage({ ...A_WEEK, partitions: 3 });
    await watch.run(5 * MINUTE);
    billing.stickOn(2);
    await watch.run(HOUR);
    expect(gists(watch.sent)).toEqual(['billing stalled']);
    expect(watch.openAlerts[0].cause).toMatchObject({ kind: 'stuck-partition', partitions: [2] });
  });

  test('takes neither a rewind nor a commit that goes round in circles for progress, but does a replay', async () => {
    const { watch, billing } = stage(A_WEEK);
    await watch.run(20 * MINUTE);
    billing.halt(1);
    for (let round = 0; round < 20; round++) {
      billing.seek(round % 2 === 0 ? 5000 : 5500);
      await watch.run(4 * MINUTE);
    }
    expect(gists(watch.sent)).toEqual(['billing stalled']);
    billing.seek(100);
    await watch.run(20 * MINUTE);
    expect(gists(watch.sent)).toEqual(['billing stalled']);
    billing.set({ readRate: 20 });
    await watch.run(HOUR);
    expect(gists(watch.sent)).toEqual(['billing stalled', 'billing recovered']);
  });

  test('is not ended by a poll that cannot read the group', async () => {
    const { watch, billing } = stage(A_WEEK);
    await watch.run(MINUTE);
    billing.halt(1);
    await watch.run(20 * MINUTE);
    watch.cluster.failingGroups.add('billing');
    await watch.run(2 * MINUTE);
    watch.cluster.failingGroups.clear();
    await watch.run(2 * MINUTE);
    expect(gists(watch.sent)).toEqual(['billing stalled']);
  });

  test('leaves out a dormant reader, a tail of markers, and a record that came just before Tideline returned', async () => {
    const { watch, orders } = stage(
      { ...A_WEEK, writeRate: 0, transactional: true },
      { commitIntervalMs: MINUTE },
    );
    orders.write(50);
    await watch.run(5 * MINUTE);
    watch.cluster.addGroup({ id: 'script', topics: ['orders'], readRate: 0 });
    orders.abort(20);
    await watch.run(HOUR);
    watch.skip(5 * HOUR);
    orders.write(500);
    await watch.poll();
    await watch.run(HOUR);
    expect(watch.subscription('script').dormant).toBe(true);
    expect(watch.firings).toEqual([]);
  });

  test('takes its time from a rule, which can also turn it off or make it page', async () => {
    const { watch, billing } = stage(A_WEEK);
    under(watch, { stalledForMs: 2 * MINUTE, pageStalled: true });
    await watch.run(MINUTE);
    billing.halt(1);
    await watch.run(3 * MINUTE);
    expect(kindsOf(watch.pages)).toEqual(['firing reader-stalled']);
    under(watch, { stalledForMs: null });
    await watch.run(HOUR);
    expect(gists(watch.messages)).toEqual(['billing stalled', 'billing ended']);
  });

  test('does not pass for keeping up when a rule reports it before the stall wait is over', async () => {
    const { watch, billing, now } = stage({ ...A_WEEK, partitions: 2 });
    under(watch, { stalledForMs: 2 * MINUTE });
    await watch.run(10 * MINUTE);
    billing.stickOn(1);
    await watch.run(3 * MINUTE);
    expect(now()).toMatchObject({
      activity: 'stalled',
      timeToLossMs: now().headroomMs,
      partitions: [{ readRecordsPerSecond: 10 }, { activity: 'stalled', readRecordsPerSecond: 0 }],
    });
    expect(watch.openAlerts).toMatchObject([{ kind: 'reader-stalled', activity: 'stalled' }]);
  });

  test('leads a message of warnings if it is the one that pages', async () => {
    const { watch, billing } = stage(A_WEEK);
    const search = watch.cluster.addGroup({ id: 'search', topics: ['orders'] });
    const rule = { ...DEFAULT_RULE, name: 'paged', match: { group: 'search' }, pageStalled: true };
    watch.policy.rules = [rule];
    await watch.run(MINUTE);
    for (const group of [billing, search]) group.halt(1);
    await watch.run(16 * MINUTE);
    expect(gists(watch.messages)).toEqual(['search stalled, billing stalled']);
  });
});

describe('a reader with a rhythm', () => {
  const dayOf = (at) => Math.floor((at - START) / DAY);
  const nightly = everyDay(2, HOUR, FAST, 0);
  const inOffice = everyDay(7, 15 * HOUR, FAST, 0);
  const rhythms = {
    'a nightly batch': { readRate: nightly, knownAfter: 3 * DAY, overdueMs: 31 * HOUR },
    'an hourly batch': {
      readRate: (at) => (at % HOUR < 10 * MINUTE ? FAST : 0),
      knownAfter: 4 * HOUR,
      overdueMs: 2 * HOUR,
    },
    'a batch that rests at weekends': {
      readRate: (at) => (dayOf(at) % 7 < 5 ? nightly(at) : 0),
      knownAfter: 15 * DAY,
      overdueMs: 4 * DAY,
    },
    'a consumer that is off at night': { readRate: inOffice, knownAfter: 3 * DAY, overdueMs: 13 * HOUR },
    'a weekly batch': {
      readRate: (at) => (dayOf(at) % 7 === 1 ? nightly(at) : 0),
      knownAfter: 16 * DAY,
      overdueMs: 9 * DAY,
    },
  };

  test.for(Object.keys(rhythms))(
    '%s is quiet once it is known, and is reported when it is overdue',
    async (name) => {
      const { readRate, knownAfter, overdueMs } = rhythms[name];
      const { watch, billing, now } = stage(
        { retentionMs: 2 * WEEK, segmentMs: DAY, writeRate: 1 },
        { readRate },
        { commitRetentionMs: 60 * DAY, resolutionMs: 5 * MINUTE },
      );
      watch.options.intervalMs = watch.policy.intervalMs = knownAfter > DAY ? 20 * MINUTE : 5 * MINUTE;
      await watch.run(knownAfter);
      const whileLearning = stallsOf(watch).length;
      watch.restart();
      await watch.run(knownAfter);
      expect(stallsOf(watch)).toHaveLength(whileLearning);

      billing.halt(0);
      await watch.run(now().lastProgressAt + overdueMs - watch.cluster.now);
      expect(stallsOf(watch)).toHaveLength(whileLearning + 1);
      expect(now().earliestLossAt - stallsOf(watch).at(-1).at).toBeGreaterThan(5 * DAY);
    },
  );

  test('a nightly batch stays quiet when records come only on some days', async () => {
    const { watch, orders } = stage(
      { ...A_WEEK, writeRate: 0 },
      { readRate: nightly },
      { resolutionMs: 5 * MINUTE },
    );
    watch.options.intervalMs = watch.policy.intervalMs = 20 * MINUTE;
    await watch.run(9 * HOUR);
    for (const days of [1, 1, 1, 3, 1, 5, 2, 1]) {
      orders.write(500);
      await watch.run(days * DAY);
    }
    expect(stallsOf(watch).map(({ at }) => dayOf(at))).toEqual([0, 1]);
  });

  test('two outages are no rhythm', async () => {
    const { watch, billing } = stage(A_WEEK);
    watch.options.intervalMs = watch.policy.intervalMs = 2 * MINUTE;
    for (const wellMs of [HOUR, 6 * HOUR, 10 * HOUR]) {
      billing.set({ readRate: FAST, members: 1 });
      await watch.run(wellMs);
      billing.halt(0);
      const haltedAt = watch.cluster.now;
      await watch.run(8 * HOUR);
      expect(stallsOf(watch).at(-1).at - haltedAt).toBe(16 * MINUTE);
    }
  });
});

describe('lag-age', () => {
  test('fires past the rule’s limit and not before, and ends with a margin', async () => {
    const { watch, billing, now } = stage(A_WEEK);
    under(watch, { maxLagAgeMs: 30 * MINUTE });
    await watch.run(MINUTE);
    billing.set({ readRate: 5 });
    await watch.run(59 * MINUTE);
    expect(watch.openAlerts).toEqual([]);
    await watch.run(3 * MINUTE);
    expect(kindsOf(watch.sent)).toEqual(['firing lag-age']);
    expect(watch.openAlerts[0].cause.kind).toBe('too-slow');
    billing.set({ readRate: 20 });
    await watch.run(4 * MINUTE);
    expect(now().lagAgeMs).toBeLessThan(30 * MINUTE);
    expect(watch.openAlerts).toHaveLength(1);
    await watch.run(5 * MINUTE);
    expect(gists(watch.sent)).toEqual(['billing warning', 'billing recovered']);
  });

  test('does not count the age of a marker', async () => {
    const { watch, orders } = stage({ ...A_WEEK, writeRate: 0, transactional: true });
    under(watch, { maxLagAgeMs: 5 * MINUTE });
    orders.write(50);
    await watch.run(HOUR);
    expect(watch.firings).toEqual([]);
  });
});

describe('one trouble is one thread', () => {
  async function stageStall(rule = {}) {
    const staged = stage({ retentionMs: 2 * HOUR });
    under(staged.watch, rule);
    await staged.watch.run(MINUTE);
    staged.billing.halt(0);
    return staged;
  }

  test('a stall turns into old lag, a risk and a loss under one id, with no end in between', async () => {
    const { watch } = await stageStall({ maxLagAgeMs: 30 * MINUTE });
    await watch.run(3 * HOUR);
    expect(kindsOf(watch.messages).map((text) => text.replace('firing ', ''))).toEqual([
      'reader-stalled',
      'lag-age',
      'retention-risk',
      'retention-risk',
      'data-lost',
    ]);
    expect(new Set(watch.sent.flatMap(({ alertIds }) => alertIds)).size).toBe(1);
    expect(gists(watch.pages)).toEqual(['billing critical', 'billing lost']);
  });

  test('a page for a stall does not stand in for the page for its deadline', async () => {
    const { watch } = await stageStall({ pageStalled: true });
    await watch.run(110 * MINUTE);
    expect(gists(watch.pages)).toEqual(['billing stalled', 'billing critical']);
  });

  test('a channel that takes only stalls hears of one that a risk speaks for', async () => {
    const { watch, billing } = stage({ retentionMs: 20 * MINUTE });
    watch.options.alerting.routes = [
      { channels: ['chat'], match: {}, severities: null, kinds: ['reader-stalled'] },
    ];
    await watch.run(MINUTE);
    billing.halt(0);
    await watch.run(14 * MINUTE);
    expect(watch.messages).toEqual([]);
    await watch.run(2 * MINUTE);
    expect(watch.messages[0].alerts).toMatchObject([{ kind: 'retention-risk', covers: ['reader-stalled'] }]);
  });

  test('after a raise, the stall that is left shows at once and is told as late as a reminder', async () => {
    const { watch, orders } = await stageStall();
    await watch.run(70 * MINUTE);
    orders.set({ retentionMs: WEEK });
    await watch.run(HOUR);
    expect(gists(watch.messages).at(-1)).toBe('billing mitigated');
    expect(watch.openAlerts).toMatchObject([{ kind: 'reader-stalled', state: 'pending' }]);
    await watch.run(190 * MINUTE);
    expect(kindsOf(watch.messages).at(-1)).toBe('firing reader-stalled');
  });

  test('a channel that takes only stalls does not stand in for the page of a deadline', async () => {
    const { watch } = await stageStall();
    watch.options.alerting.routes = [
      { channels: ['pager'], match: { group: 'other' }, severities: null, kinds: null },
      { channels: ['chat'], match: {}, severities: null, kinds: ['reader-stalled'] },
    ];
    await watch.run(3 * HOUR);
    expect(gists(watch.pages)).toEqual(['billing critical', 'billing lost']);
  });

  function acknowledge(watch) {
    const [{ id, revision }] = watch.openAlerts;
    watch.decisions.acknowledgements.push({
      alertId: id,
      revision,
      author: 'ann',
      note: '',
      at: watch.cluster.now,
    });
  }

  function silenceOldLag({ decisions, cluster: { now } }) {
    const times = { createdAt: now, startsAt: now, endsAt: now + DAY, expiredAt: null };
    decisions.silences.push({
      id: 's',
      match: {},
      kind: 'lag-age',
      plannedWork: true,
      author: 'ann',
      reason: '',
      ...times,
    });
  }

  test.for([acknowledge, silenceOldLag])(
    'a decision about a slow reader does not cover its death (%#)',
    async (decide) => {
      const { watch, billing } = stage(A_WEEK, { readRate: 5 });
      under(watch, { maxLagAgeMs: 10 * MINUTE, pageStalled: true });
      await watch.run(30 * MINUTE);
      decide(watch);
      await watch.run(10 * MINUTE);
      billing.halt(0);
      await watch.run(16 * MINUTE);
      expect(watch.pages).toMatchObject([
        { alerts: [{ covers: ['reader-stalled'], cause: { kind: 'no-members' } }] },
      ]);
    },
  );

  test('a stall is told under a warning that was acknowledged while the reader read, and only then', async () => {
    const { watch, billing } = stage({ retentionMs: 4 * HOUR }, { readRate: 2 });
    await watch.run(160 * MINUTE);
    acknowledge(watch);
    await watch.run(MINUTE);
    billing.halt(0);
    await watch.run(17 * MINUTE);
    expect(gists(watch.messages)).toEqual(['billing warning', 'billing warning']);
    acknowledge(watch);
    await watch.run(10 * MINUTE);
    expect(watch.messages).toHaveLength(2);
  });

  test('a risk eases into old lag under its id, and a raise ends no page that a rule asked for', async () => {
    const { watch, orders, billing } = await stageStall({ maxLagAgeMs: 30 * MINUTE, pageLagAge: true });
    await watch.run(70 * MINUTE);
    const sent = watch.sent.length;
    orders.set({ retentionMs: WEEK });
    await watch.run(10 * MINUTE);
    billing.set({ readRate: 20, members: 1 });
    await watch.run(20 * MINUTE);
    expect(watch.openAlerts).toMatchObject([{ kind: 'lag-age', state: 'firing', pages: true }]);
    expect(watch.sent).toHaveLength(sent);
    await watch.run(HOUR);
    expect(gists(watch.messages).at(-1)).toBe('billing recovered');
    expect(watch.messages.at(-1).alertIds).toEqual(watch.messages[0].alertIds);
  });

  test('the wait after a raise does not hold back a stall that comes in it', async () => {
    const { watch, orders, billing } = stage({ retentionMs: 2 * HOUR }, { readRate: 2 });
    under(watch, { maxLagAgeMs: 30 * MINUTE, pageStalled: true });
    await watch.run(90 * MINUTE);
    orders.set({ retentionMs: WEEK });
    await watch.run(20 * MINUTE);
    billing.halt(0);
    await watch.run(16 * MINUTE);
    expect(watch.pages).toHaveLength(1);
  });
});
