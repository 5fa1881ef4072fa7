import type { ApiAlertDetail } from '@tideline/api';
import { HOUR, safeRetentionCut } from '@tideline/core';
import { beforeAll, describe, expect, it } from 'vitest';
import { sharedStore } from '../store';
import { call, temporaryConfig } from '../testing/in-process';
import { recordNight } from '../testing/night-story';

const config = temporaryConfig();

beforeAll(() => recordNight(config, Date.now()), 60_000);

async function alertOf(group: string): Promise<ApiAlertDetail> {
  const { alerts } = await call('listAlerts', { query: { group } });
  return call('getAlert', { id: alerts.find(({ state }) => state !== 'pending')!.id });
}

describe('who was told', () => {
  it('tells the warning from the page, and lists the idle readers that the page named', async () => {
    const { alert, told } = await alertOf('crashed');
    expect(told.verdict).toBe('paged');
    expect(told.messages[0]).toMatchObject({ channel: 'chat', page: false, outcome: 'delivered' });
    expect(told.messages).toContainEqual(expect.objectContaining({ channel: 'pager', page: true }));
    expect(alert.idleReaders.map(({ group }) => group)).toEqual(['crashed', 'forgotten']);
  });

  it('leads from a named reader to the page that named it', async () => {
    const { alert, told } = await alertOf('forgotten');
    expect(alert).toMatchObject({ quietReason: 'named', quietExplanation: expect.stringContaining('idle') });
    expect(told).toMatchObject({ verdict: 'told', namedInAlertId: (await alertOf('crashed')).alert.id });
  });

  it('does not let a delivered warning hide a page that has not arrived', async () => {
    const { told } = await alertOf('narrow');
    expect(told.verdict).toBe('trying');
    expect(
      told.messages
        .filter(({ page }) => page)
        .map(({ outcome }) => outcome)
        .sort(),
    ).toEqual(['refused', 'retrying']);
  });

  it('keeps the page of an alert that has ended, and says how it ended', async () => {
    const { alert, told } = await alertOf('hung');
    expect(alert).toMatchObject({ resolution: 'mitigated', ending: expect.stringContaining('stalled') });
    expect(told.verdict).toBe('paged');
    expect((await call('exportAlert', { id: alert.id })).told).toEqual(told);
  });

  it('names the person behind a silence, and behind an acknowledgement of one severity', async () => {
    const body = {
      match: { group: 'forgotten' },
      endsAt: 'now+1h',
      plannedWork: false,
      reason: 'upgrade',
      author: 'ann',
    };
    const { silence } = await call('addSilence', { body });
    expect((await alertOf('forgotten')).told.decision).toMatchObject({
      author: 'ann',
      reason: 'upgrade',
      until: silence.endsAt,
    });
    await call('endSilence', { id: silence.id });

    await call('acknowledgeAlerts', {
      body: { match: { cluster: '*' }, severity: 'warning', note: 'known', author: 'bo' },
    });
    expect((await alertOf('forgotten')).told.decision).toMatchObject({ author: 'bo', reason: 'known' });
    expect((await alertOf('crashed')).alert.acknowledgement).toBeNull();
  });
});

describe('good news names what was not checked', () => {
  const TICKER = 'ticker on prices (no commits, so not guarded)';

  it('in the overview and the report', async () => {
    expect(await call('getOverview', { query: { cluster: 'calm' } })).toMatchObject({
      verdict: 'all-clear',
      notChecked: [TICKER, 'the size limit of archive'],
    });
    const { notChecked, subscriptions } = await call('getReport');
    expect(notChecked).toContain(`${TICKER} in calm`);
    expect(subscriptions.find(({ group }) => group === 'counter')).toMatchObject({
      standing: 'alive',
      doubt: null,
      sizeLimitObserved: true,
    });
  });

  it('in the answers of the planners', async () => {
    const stop = await call('whatIfStopped', { query: { cluster: 'calm', group: 'shop', to: 'now+1h' } });
    expect(stop.summary).toMatch(/^Yes\. [^.]*; not checked: the size limit of archive\.$/);
    const cut = await call('whatIfRetention', {
      query: { cluster: 'calm', topic: 'prices', retentionMs: '1d' },
    });
    expect(cut.summary).toContain(`would lose data; not checked: ${TICKER}.`);
    const { topics } = await call('listTopics', { query: { cluster: 'calm', q: 'prices' } });
    expect(topics[0]?.notChecked).toEqual([TICKER]);
  });

  it('and a stop that outlasts an observed size limit is not safe', async () => {
    const { verdict } = await call('whatIfStopped', { query: { group: 'counter', to: 'now+1d' } });
    expect(verdict).not.toBe('safe');
  });

  it('and no cut is called safe on a topic with a reader that is not guarded', async () => {
    const { current } = await sharedStore();
    const cutOf = async (topic: string): Promise<unknown> => {
      const found = (await current.topic({ cluster: 'calm', topic }))!;
      const subscriptions = found.subscriptions.map((one) => ({ ...one, firstSeenAt: 0 }));
      return safeRetentionCut({
        ...found,
        subscriptions,
        topic: { ...found.topic, heldMs: 100 * HOUR },
      });
    };
    expect(await cutOf('stock')).not.toBeNull();
    expect(await cutOf('prices')).toBeNull();
  });
});
