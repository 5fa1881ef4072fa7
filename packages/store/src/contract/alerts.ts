import { type AlertBatch, DAY, HOUR, type Notification, type TrackedAlert, UserError } from '@tideline/core';
import { SAMPLE_TIME, sampleAlert, sampleNotification } from '@tideline/core/alert-samples';
import { describe, expect, test } from 'vitest';
import { type AlertFilter, type NewSilence, saveAlertBatch } from '../alerts';
import type { Store } from '../open-store';
import { type NewDatabase, openForTest } from '../testing/harness';

const AWKWARD = `a\0'"%_\n🌊\ud800${'x'.repeat(5000)}`;

function save({ db }: Store, batch: Partial<AlertBatch>): Promise<void> {
  return db.transaction((tx) =>
    saveAlertBatch(tx, { alerts: [], droppedAlertIds: [], timeline: [], outbox: [], ...batch }),
  );
}

function queued(...notifications: Notification[]): AlertBatch['outbox'] {
  return notifications.map((notification) => ({ notification, attempts: 0, nextAttemptAt: SAMPLE_TIME }));
}

function aSilence(changes: Partial<NewSilence> = {}): NewSilence {
  const now = Date.now();
  const period = { startsAt: now, endsAt: now + HOUR, createdAt: now };
  return {
    match: { group: 'bill*' },
    kind: null,
    plannedWork: false,
    author: 'admin',
    reason: AWKWARD,
    ...period,
    ...changes,
  };
}

export function describeAlerts(newDatabase: NewDatabase): void {
  const open = async (): Promise<Store> => openForTest(await newDatabase());
  describe('alerts', () => {
    describeAlertState(open);
    describeDecisions(open);
    describeOutbox(open);
  });
}

function describeAlertState(open: () => Promise<Store>): void {
  test('an alert comes back whole with its timeline and messages, though saved twice', async () => {
    const store = await open();
    const alert = sampleAlert({ group: AWKWARD });
    const commits = [{ partition: 3, offset: 2n ** 62n }];
    const entry = { id: 'entry', alertId: alert.id, at: SAMPLE_TIME, message: AWKWARD, commits };
    const timeline = [{ ...entry, type: 'fired', severity: 'critical' } as const];
    const batch = { alerts: [alert], timeline, outbox: queued(sampleNotification([alert])) };
    await save(store, batch);
    await save(store, batch);
    expect(await store.alerts.loadOpen('prod')).toEqual([alert]);
    expect((await store.alerts.list({ group: AWKWARD, limit: 5 })).items).toMatchObject([{ group: AWKWARD }]);
    expect(await store.alerts.get(alert.id)).toMatchObject({ timeline, deliveries: [{ state: 'pending' }] });

    await save(store, { droppedAlertIds: [alert.id] });
    expect(await store.alerts.get(alert.id)).toBeNull();
  });

  test('a list is narrowed by any label, and still pages', async () => {
    const store = await open();
    const teams = ['payments', 'web', 'payments', 'payroll'];
    const alerts = teams.map((team, index) =>
      sampleAlert({
        id: `alert-${index}`,
        group: `group-${index}`,
        activeAt: SAMPLE_TIME + index,
        labels: { team },
      }),
    );
    await save(store, { alerts });
    const query = { match: { team: 'pay*' }, limit: 2 };
    const first = await store.alerts.list(query);
    const second = await store.alerts.list({ ...query, cursor: first.nextCursor ?? undefined });
    expect([first, second]).toMatchObject([
      { items: [{ id: 'alert-3' }, { id: 'alert-2' }] },
      { items: [{ id: 'alert-0' }], nextCursor: null },
    ]);
  });

  test('forgetting a cluster ends its alerts and drops its messages', async () => {
    const store = await open();
    await save(store, { alerts: [sampleAlert()], outbox: queued(sampleNotification()) });
    const lease = await store.leases.acquire('prod', HOUR);
    if (lease) await store.leases.release(lease);
    await store.forgetCluster('prod');
    expect(await store.alerts.get('alert-1')).toMatchObject({
      alert: { state: 'resolved', resolution: 'gone' },
      deliveries: [{ state: 'dropped' }],
    });
  });

  test('a past alert is found by its peak severity, and an open one by its present', async () => {
    const store = await open();
    const eased = { severity: 'warning', peakSeverity: 'critical' } as const;
    await save(store, {
      alerts: [
        sampleAlert({ id: 'open', ...eased }),
        sampleAlert({ id: 'past', ...eased, state: 'resolved' }),
      ],
    });
    const found = async (filter: AlertFilter) => (await store.alerts.list({ ...filter, limit: 5 })).items;
    expect(await found({ severity: 'critical' })).toMatchObject([{ id: 'past' }]);
    expect(await found({ severity: 'warning' })).toMatchObject([{ id: 'open' }]);
  });

  test('a search finds alerts by name, also beyond the first thousand', async () => {
    const store = await open();
    const others = Array.from({ length: 1001 }, (_, index) => sampleAlert({ id: `m${index}` }));
    await save(store, {
      alerts: [...others, ...['a', 'z'].map((id) => sampleAlert({ id, group: 'Ärger' }))],
    });
    const first = await store.alerts.list({ search: 'äRG prod', limit: 1 });
    const second = await store.alerts.list({
      search: 'äRG prod',
      limit: 1,
      cursor: first.nextCursor ?? undefined,
    });
    expect([first, second]).toMatchObject([
      { items: [{ id: 'z' }] },
      { items: [{ id: 'a' }], nextCursor: null },
    ]);
  });

  test('lists page through equal times, and filter by state, loss and period', async () => {
    const store = await open();
    const ended: Partial<TrackedAlert> = {
      state: 'resolved',
      activeAt: SAMPLE_TIME - DAY,
      resolvedAt: SAMPLE_TIME - HOUR,
    };
    const losses = [{ id: 'loss-12', offsets: '1', certainty: 'certain' } as const];
    await save(store, {
      alerts: [
        ...['a', 'b', 'c'].map((id) => sampleAlert({ id })),
        sampleAlert({ id: 'd', ...ended, losses }),
      ],
    });
    const ids = async (filter: AlertFilter): Promise<string> => {
      const first = await store.alerts.list({ ...filter, limit: 2 });
      const rest = first.nextCursor
        ? await store.alerts.list({ ...filter, limit: 2, cursor: first.nextCursor })
        : null;
      expect(rest?.nextCursor ?? null).toBeNull();
      return [...first.items, ...(rest?.items ?? [])].map(({ id }) => id).join('');
    };
    expect(await ids({})).toBe('cbad');
    expect([await ids({ groups: ['billing', 'audit'] }), await ids({ groups: [] })]).toEqual(['cbad', '']);
    expect(await ids({ state: 'open' })).toBe('cba');
    expect(await ids({ from: SAMPLE_TIME })).toBe('cba');
    expect(await ids({ from: SAMPLE_TIME - 2 * HOUR, to: SAMPLE_TIME - 1 })).toBe('d');
    expect([await ids({ lossId: 'loss-12' }), await ids({ lossId: 'loss-1' })]).toEqual(['d', '']);
    expect(await store.alerts.counts({ state: 'firing' })).toMatchObject([{ cluster: 'prod', count: 3 }]);
    await expect(store.alerts.list({ limit: 1, cursor: 'nonsense' })).rejects.toThrow(UserError);
  });
}

function describeDecisions(open: () => Promise<Store>): void {
  test('an acknowledgement shows at once, keeps each author, and ends when the alert gets worse', async () => {
    const store = await open();
    await save(store, { alerts: [sampleAlert(), sampleAlert({ id: 'early', state: 'pending' })] });
    const request = { alertId: 'alert-1', author: 'first', note: 'known', at: SAMPLE_TIME };
    await store.alerts.acknowledge(request);
    const again = await store.alerts.acknowledge({ ...request, author: 'second' });
    await store.alerts.acknowledge({ ...request, author: 'second', at: SAMPLE_TIME + 9 });
    expect(await store.alerts.acknowledgementsOf('alert-1')).toMatchObject([
      { author: 'first' },
      { author: 'second' },
    ]);
    expect(again?.acknowledgement).toEqual({ ...request, revision: 1 });
    await save(store, { alerts: [sampleAlert({ revision: 2 })] });
    expect((await store.alerts.get('alert-1'))?.alert.acknowledgement).toBeNull();
    expect(await store.alerts.acknowledge({ ...request, alertId: 'none\0' })).toBeNull();
    await expect(store.alerts.acknowledge({ ...request, alertId: 'early' })).rejects.toThrow(
      'this one is pending',
    );
  });

  test('an acknowledgement covers only the revision that was seen', async () => {
    const store = await open();
    const words = { author: 'ops', note: AWKWARD, at: SAMPLE_TIME };
    const closed = { state: 'resolved', resolution: 'acknowledged' } as const;
    await save(store, {
      alerts: [
        sampleAlert({ id: 'same' }),
        sampleAlert({ id: 'worse', revision: 2 }),
        sampleAlert({ id: 'over', state: 'resolved', resolution: 'recovered' }),
        sampleAlert({
          id: 'closed',
          ...closed,
          acknowledgement: { ...words, alertId: 'closed', revision: 1 },
        }),
      ],
    });
    const one = (alertId: string) => store.alerts.acknowledge({ ...words, alertId, revision: 1 });
    await expect(one('worse')).rejects.toThrow('got worse');
    await expect(one('over')).rejects.toThrow('has ended');
    const seen = ['same', 'worse', 'over', 'closed', 'none'].map((id) => ({ id, revision: 1 }));
    expect(await store.alerts.acknowledgeSeen(seen, words)).toEqual({ count: 1, outOfDate: ['worse'] });
    expect(await store.alerts.acknowledgeSeen(seen, words)).toEqual({ count: 0, outOfDate: ['worse'] });
    const notes = await Promise.all(seen.map(({ id }) => store.alerts.acknowledgementsOf(id)));
    expect(notes.map(({ length }) => length)).toEqual([1, 0, 0, 1, 0]);
  });

  test('a request that is sent again makes one silence or retirement', async () => {
    const { alerts } = await open();
    const asked = aSilence();
    const first = await alerts.addSilence(asked, 'request');
    const later = {
      startsAt: asked.startsAt + 5000,
      endsAt: asked.endsAt + 5000,
      createdAt: asked.createdAt + 5000,
    };
    expect(await alerts.addSilence({ ...asked, ...later }, 'request')).toEqual(first);
    await expect(alerts.addSilence({ ...asked, endsAt: asked.endsAt + HOUR }, 'request')).rejects.toThrow(
      'other values',
    );
    expect((await alerts.silences({ now: Date.now(), limit: 5 })).items).toEqual([first]);

    const retirement = { match: { group: AWKWARD }, author: 'ops', reason: AWKWARD, createdAt: SAMPLE_TIME };
    const retired = await alerts.retire(retirement, 'request');
    await alerts.retire({ ...retirement, createdAt: SAMPLE_TIME + 1 }, 'request');
    await expect(alerts.retire({ ...retirement, match: { group: 'b' } }, 'request')).rejects.toThrow(
      'other values',
    );
    expect(await alerts.retirements()).toEqual([retired]);
  });

  test('a pattern acknowledges 4,000 firing alerts as they are, and nothing later or worse', async () => {
    const store = await open();
    const storm = Array.from({ length: 4000 }, (_, index) =>
      sampleAlert({ id: `s${index}`, group: `tmp-${index}` }),
    );
    const others = [
      sampleAlert({ id: 'other' }),
      sampleAlert({ id: 'pending', group: 'tmp-p', state: 'pending' }),
      sampleAlert({ id: 'loss', group: 'tmp-l', kind: 'data-lost' }),
    ];
    await save(store, { alerts: [...storm, ...others] });
    const request = {
      match: { group: 'tmp-*' },
      kind: 'retention-risk',
      author: 'ops',
      note: AWKWARD,
      at: SAMPLE_TIME,
    } as const;
    expect(await store.alerts.acknowledgeMatching(request)).toBe(4000);
    await save(store, {
      alerts: [
        sampleAlert({ id: 's0', group: 'tmp-0', revision: 2 }),
        sampleAlert({ id: 'new', group: 'tmp-n' }),
      ],
    });
    const authors = ['s1', 's0', 'new', 'other', 'loss'].map(
      async (id) => (await store.alerts.get(id))?.alert.acknowledgement?.author,
    );
    expect(await Promise.all(authors)).toEqual(['ops', undefined, undefined, undefined, undefined]);
    expect(await store.alerts.acknowledgeMatching(request)).toBe(2);
    for (const match of [{}, { group: '' }])
      await expect(store.alerts.acknowledgeMatching({ ...request, match, kind: null })).rejects.toThrow(
        UserError,
      );
  });

  test('a silence shows on its alerts at once, until someone ends it', async () => {
    const store = await open();
    await save(store, { alerts: [sampleAlert()] });
    const silence = await store.alerts.addSilence(aSilence());
    expect(await store.alerts.get('alert-1')).toMatchObject({
      alert: { silenceId: silence.id },
      silences: [{ reason: AWKWARD }],
    });
    const expired = await store.alerts.expireSilence(silence.id, 'admin', Date.now());
    expect(await store.alerts.get('alert-1')).toMatchObject({
      alert: { silenceId: null },
      silences: [expired],
    });
    const list = (ended: boolean): Promise<unknown> =>
      store.alerts.silences({ ended, now: Date.now(), limit: 5 });
    expect([await list(false), await list(true)]).toMatchObject([
      { items: [] },
      { items: [{ expiredBy: 'admin' }] },
    ]);
  });

  test('a silence or a retirement that makes no sense is refused', async () => {
    const { alerts } = await open();
    await expect(alerts.addSilence(aSilence({ match: {} }))).rejects.toThrow(
      'needs a cluster, topic, group, team or kind',
    );
    await expect(alerts.addSilence(aSilence({ reason: ' ' }))).rejects.toThrow('needs a reason');
    await expect(alerts.addSilence(aSilence({ startsAt: 1, endsAt: 2 }))).rejects.toThrow('already be over');
    await expect(alerts.addSilence(aSilence({ endsAt: 1e15 }))).rejects.toThrow('within a year');
    const retirement = { author: 'admin', reason: 'moved', createdAt: SAMPLE_TIME };
    await expect(alerts.retire({ ...retirement, match: { cluster: 'prod' } })).rejects.toThrow(
      'Name the group',
    );
    const retired = await alerts.retire({ ...retirement, match: { group: AWKWARD } });
    expect(await alerts.retirements()).toEqual([retired]);
    expect([await alerts.unretire(retired.id), await alerts.unretire(retired.id)]).toEqual([true, false]);
  });
}

function describeOutbox(open: () => Promise<Store>): void {
  const message = (id: string, changes: Partial<Notification> = {}): Notification =>
    sampleNotification(undefined, { id, ...changes });

  test('the outbox keeps its order, and gives an attempt to one of those who ask', async () => {
    const store = await open();
    const { outbox } = store.alerts;
    await save(store, {
      outbox: queued(message('z'), message('other', { cluster: 'staging' }), message('a')),
    });
    expect((await outbox.pending(['prod'])).map(({ id }) => id)).toEqual(['z', 'a']);
    expect(await outbox.notifications(['z'])).toEqual([message('z')]);
    const claims = await Promise.all([1, 2, 3].map(() => outbox.claim('z', 0, SAMPLE_TIME + 5)));
    expect(claims.filter(Boolean)).toHaveLength(1);
    expect((await outbox.pending(['prod']))[0]).toEqual({
      id: 'z',
      forAnyAgent: false,
      attempts: 1,
      nextAttemptAt: SAMPLE_TIME + 5,
    });
  });

  test('a channel shows its failure until a message gets through, and the log keeps it', async () => {
    const store = await open();
    const { alerts } = store;
    await alerts.outbox.publishChannels([{ name: 'ops', type: 'slack', pager: false }]);
    expect(await alerts.requestTest({ channel: 'none', author: 'admin', at: SAMPLE_TIME })).toBeNull();
    const id = (await alerts.requestTest({ channel: 'ops', author: 'admin', at: SAMPLE_TIME }))?.id ?? '';
    expect(await alerts.outbox.pending([])).toMatchObject([{ id }]);

    await alerts.outbox.record({
      id,
      state: 'pending',
      attempts: 1,
      at: 10,
      nextAttemptAt: 20.5,
      error: 'HTTP 503',
    });
    expect(await alerts.channels()).toMatchObject([{ pending: 1, error: 'HTTP 503', lastDeliveredAt: null }]);
    expect((await alerts.deliveries({ failing: true, limit: 5 })).items).toHaveLength(1);
    await alerts.outbox.record({
      id,
      state: 'delivered',
      attempts: 2,
      at: 30,
      nextAttemptAt: null,
      error: null,
    });
    expect(await alerts.channels()).toMatchObject([{ pending: 0, error: null, lastDeliveredAt: 30 }]);
    expect(await alerts.delivery(id)).toMatchObject({ attempts: 2, error: 'HTTP 503', author: 'admin' });
    expect((await alerts.deliveries({ failing: true, limit: 5 })).items).toEqual([]);
  });

  test('pruning takes reminders and leaves what a timeline shows', async () => {
    const store = await open();
    await save(store, { outbox: queued(message('first'), message('again', { reason: 'reminder' })) });
    await store.alerts.outbox.prune(SAMPLE_TIME + 1);
    expect((await store.alerts.deliveries({ limit: 5 })).items).toMatchObject([{ id: 'first' }]);
  });
}
