import type { ApiSubscriptionRow } from '@tideline/api';
import { literalPattern } from '@tideline/core';
import { beforeAll, describe, expect, it } from 'vitest';
import { call, refusal, send, temporaryConfig } from '../testing/in-process';
import { recordStory } from '../testing/story';

const config = temporaryConfig();

beforeAll(() => recordStory(config, Date.now()), 60_000);

async function rowOf(group: string): Promise<ApiSubscriptionRow> {
  return (await call('listSubscriptions', { query: { group } })).subscriptions[0]!;
}

describe("people's decisions", () => {
  it('a silence shows at once, and stays on record after it is ended', async () => {
    const body = {
      match: { group: 'stopped' },
      endsAt: 'now+4h',
      plannedWork: false,
      reason: 'upgrade',
      author: 'ops',
    };
    const { silence } = await call('addSilence', { body });
    expect(silence).toMatchObject({ state: 'active', author: 'ops' });
    expect([(await rowOf('stopped')).silenced, (await rowOf('healthy')).silenced]).toEqual([true, false]);
    expect((await call('getOverview')).activeSilences).toBe(1);

    await call('endSilence', { id: silence.id });
    expect((await call('listSilences')).silences).toEqual([]);
    expect((await call('listSilences', { query: { ended: true } })).silences).toMatchObject([
      { id: silence.id, state: 'ended', expiredBy: 'anonymous' },
    ]);
    expect((await call('listChanges')).changes).toMatchObject([
      { operation: 'endSilence', author: 'anonymous', subject: silence.id },
      { operation: 'addSilence', author: 'ops', subject: silence.id },
    ]);
  });

  it('planned work that would outlast the deadline does not show as silenced', async () => {
    const body = { match: { topic: 'orders' }, endsAt: 'now+4h', reason: 'upgrade' };
    const { silence } = await call('addSilence', { body });
    expect([(await rowOf('stopped')).silenced, (await rowOf('healthy')).silenced]).toEqual([false, true]);
    await call('endSilence', { id: silence.id });
  });

  it('what a silence would cover, and which alerts would break it, is known beforehand', async () => {
    const coverage = (query: Record<string, string | boolean>) => call('getCoverage', { query });
    expect(await coverage({ group: 'stopped, healthy' })).toMatchObject({ subscriptionCount: 0, alerts: [] });
    expect(await coverage({ group: literalPattern('back\\slash*') })).toMatchObject({ subscriptionCount: 1 });
    const silence = { group: 'stop*', endsAt: 'now+4h' };
    expect(await coverage(silence)).toMatchObject({ firstToBreak: { group: 'stopped' } });
    expect(await coverage({ ...silence, plannedWork: false })).toMatchObject({
      firstToBreak: null,
      alerts: [{ breaks: false }],
    });
    expect(await coverage({ ...silence, kind: 'blind' })).toMatchObject({ subscriptionCount: 1, alerts: [] });
  });

  it('an acknowledgement of an earlier revision is a conflict', async () => {
    const id = (await rowOf('stopped')).alertId!;
    expect(await refusal(send('acknowledgeAlert', { id, body: { revision: 0 } }))).toMatch(
      /^409 .*got worse/,
    );
  });

  it('an acknowledgement shows at once', async () => {
    const id = (await rowOf('stopped')).alertId!;
    const { alert } = await call('acknowledgeAlert', { id, body: { note: 'restarting it' } });
    expect(alert.acknowledgement).toMatchObject({ note: 'restarting it' });
    expect((await rowOf('stopped')).acknowledged).toBe(true);
  });

  it('a pattern acknowledges what fires and matches, once, and must not be empty', async () => {
    const unacknowledged = async (): Promise<number> =>
      (await call('listAlerts', { query: { state: 'firing' } })).alerts.filter(
        (alert) => !alert.acknowledgement,
      ).length;
    const count = await unacknowledged();
    expect(count).toBeGreaterThan(0);
    expect(await refusal(send('acknowledgeAlerts', { body: { match: {} } }))).toMatch(/^400.*name a cluster/);
    expect(await call('acknowledgeAlerts', { body: { match: { group: 'nobody' } } })).toEqual({ count: 0 });
    const body = { match: { cluster: '*' }, note: 'known' };
    expect(await call('acknowledgeAlerts', { body })).toEqual({ count });
    expect(await call('acknowledgeAlerts', { body })).toEqual({ count: 0 });
    expect(await unacknowledged()).toBe(0);
  });

  it('a retirement can be undone', async () => {
    const query = { group: 'back\\slash*', topic: 'archive' };
    const body = { match: { group: literalPattern(query.group) }, reason: 'replaced' };
    const { retirement } = await call('addRetirement', { body });
    expect((await call('getSubscription', { query })).retirementId).toBe(retirement.id);
    expect((await call('listRetirements')).retirements).toEqual([retirement]);
    await call('removeRetirement', { id: retirement.id });
    expect(await refusal(send('removeRetirement', { id: retirement.id }))).toMatch(/^404/);
  });

  it('a test message waits in the outbox for the agent', async () => {
    const { name } = (await call('listChannels')).channels[0]!;
    const { delivery } = await call('testChannel', { body: { channel: name, author: 'ops' } });
    expect(delivery).toMatchObject({ reason: 'test', state: 'pending', author: 'ops' });
    expect(await call('getDelivery', { id: delivery.id })).toEqual({ delivery });
    expect((await call('listDeliveries', { query: { limit: 1 } })).deliveries).toEqual([delivery]);
    expect(await refusal(send('testChannel', { body: { channel: 'fax' } }))).toBe(
      '404 there is no channel "fax"',
    );
  });
});
