import { join } from 'node:path';
import { type Alert, HOUR } from '@tideline/core';
import { pagerDutyService, type Receiver } from '@tideline/notify/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Rig, receiving } from '../alerting/testing/rig';
import { expectReadsWhole, FIXTURES, openFixture, tablesOf } from './reads-whole';
import { configFor, INTERVAL_MS, START_AT, stageStory, UPGRADE_AT } from './story';

/** Starts this version's agent on what release 0.1.0 had stored by the end of the story. */
async function upgrade() {
  const aheadMs = UPGRADE_AT + INTERVAL_MS - Date.now();
  const realNow = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + aheadMs);
  onTestFinished(() => clock.mockRestore());
  const [hook, pager] = await Promise.all([receiving(), receiving(pagerDutyService())]);
  const fixture = join(import.meta.dirname, 'fixtures/0.1.0.db');
  const rig = await Rig.start(configFor(hook.url, pager.url), { startAt: START_AT }, fixture);
  stageStory(rig.cluster);
  rig.cluster.advanceTo(UPGRADE_AT);

  async function pollFor(ms: number): Promise<void> {
    for (let waited = 0; waited < ms; waited += INTERVAL_MS) await rig.poll(INTERVAL_MS);
    await rig.drained();
  }
  const subscription = async (group: string, topic = 'orders') =>
    (await rig.store.current.subscription({ cluster: 'default', group, topic }))?.subscription;
  const losses = async () =>
    (await rig.store.losses.incidents({ limit: 100 })).items.sort((a, b) => a.group.localeCompare(b.group));
  return { rig, hook, pager, pollFor, subscription, losses };
}

const bodies = (receiver: Receiver) => receiver.accepted().map(({ body }) => JSON.parse(body));
const byGroup = (alerts: Alert[]) => Object.fromEntries(alerts.map((alert) => [alert.group, alert]));

describe('what release 0.1.0 stored', () => {
  test('has a row in every table of that release', async () => {
    const store = await openFixture('0.1.0');
    const tables = (await tablesOf(store)).filter(
      (table) => !['Raise', 'Hold', 'PushedPosition', 'Report', 'ReportSchedule'].includes(table),
    );
    expect(tables).toContain('Memory');
    for (const table of tables)
      expect(await store.db.query(`SELECT 1 FROM "${table}"`), table).not.toEqual([]);
  });

  test('has every kind of alert and event, and every cause of loss that can be named', async () => {
    const { alerts, history, losses } = await openFixture('0.1.0-every-kind');
    const page = { limit: 100 };
    const kindsOf = ({ items }: { items: { kind: string }[] }) => new Set(items.map(({ kind }) => kind));
    expect(kindsOf(await alerts.list(page)).size).toBe(5);
    expect(kindsOf(await history.events(page)).size).toBe(9);
    const ranges = (await losses.incidents(page)).items.flatMap(({ ranges }) => ranges);
    expect(new Set(ranges.map(({ cause }) => cause)).size).toBe(5);
  });

  test.each(FIXTURES)('is read back whole from %s', async (fixture) =>
    expectReadsWhole(await openFixture(fixture), fixture),
  );

  test('shows its subscriptions whole before the first poll', async () => {
    const { rig, subscription } = await upgrade();
    const added = { doubt: null, sizeLimitObserved: false };
    expect(await subscription('critical')).toMatchObject({
      ...added,
      status: 'critical',
      standing: 'alive',
      partitions: Array(2).fill({ lag: 30_600n, mayBeMarkers: false }),
    });
    const { items } = await rig.store.current.subscriptions({ limit: 100, offset: 0, sort: 'group' });
    expect(items).toHaveLength(12);
    expect(items.find(({ group }) => group === 'dormant-and-losing')).toMatchObject({
      ...added,
      standing: 'dormant',
    });
  });

  test('shows its alerts, each with how it ended or why it is quiet', async () => {
    const { rig } = await upgrade();
    expect(byGroup(await rig.alerts())).toMatchObject({
      critical: { severity: 'critical', pages: true, quietReason: null, idleReaders: [], ending: null },
      warned: { severity: 'warning', quietReason: 'not-urgent' },
      recovered: { resolution: 'recovered', ending: 'The danger is over.' },
      losing: { kind: 'data-lost', pages: true, quietReason: null },
      'losing-acknowledged': { quietReason: 'acknowledged', acknowledgement: { note: 'Replaying.' } },
      'losing-silenced': { quietReason: 'silenced' },
      'dormant-and-losing': { kind: 'data-lost', quietReason: 'dormant' },
    });
  });

  test('has its undelivered page and acknowledgement sent, once', async () => {
    const { pager, hook, rig } = await upgrade();
    await rig.drained();
    expect(bodies(pager)).toMatchObject([
      {
        event_action: 'trigger',
        payload: { summary: expect.stringContaining('Critical: critical-undelivered') },
      },
      { event_action: 'acknowledge' },
    ]);
    expect(hook.requests).toEqual([]);
  });

  test('keeps its losses, which grow to what the broker has deleted, and gains no other', async () => {
    const { rig, pollFor, losses, subscription } = await upgrade();
    const before = await losses();
    await pollFor(HOUR / 2);
    const after = await losses();
    expect(after.map(({ id, group, certainty }) => [id, group, certainty])).toEqual(
      before.map(({ id, group }) => [id, group, 'certain']),
    );
    expect(after).toHaveLength(5);
    for (const [index, { ranges }] of after.entries()) {
      expect(ranges[0]!.from).toBe(before[index]!.ranges[0]!.from);
      expect(ranges.at(-1)!.to).toBe(rig.cluster.deletions.at(-1)!.to);
      expect(ranges.at(-1)!.to).toBeGreaterThan(before[index]!.ranges.at(-1)!.to);
    }
    expect(await subscription('partial', 'archive')).toMatchObject({
      status: 'ok',
      firstSeenAt: UPGRADE_AT - 3 * HOUR,
      partitions: [{ committed: 200n }, { committed: null, lag: 100n, lost: 0n }],
    });
  });

  test('is not told again, except to page for the idle reader that 0.1.0 kept off the pager', async () => {
    const { rig, hook, pager, pollFor } = await upgrade();
    const before = byGroup(await rig.alerts());
    await pollFor(INTERVAL_MS);
    await rig.restart();
    await pollFor(HOUR / 2);
    expect(bodies(hook).map(({ data }) => data.alerts.map(({ group }: Alert) => group))).toEqual([
      ['dormant-and-critical'],
      // 0.1.0 had no alert for it, so this is its one message.
      ['dead-at-first-sight'],
    ]);
    // Its data is intact, so it now counts as idle, and it has never been paged for.
    const events = bodies(pager).map((event) => event.payload?.component ?? event.event_action);
    expect(events.sort()).toEqual(['acknowledge', 'critical-undelivered', 'dormant-and-critical']);
    const after = byGroup(await rig.alerts());
    expect(after['dead-at-first-sight']).toMatchObject({ kind: 'data-lost', quietReason: 'dormant' });
    for (const [group, { id, state, acknowledgement, silenceId }] of Object.entries(before))
      expect(after[group]).toMatchObject({ id, state, acknowledgement, silenceId });
  });
});
