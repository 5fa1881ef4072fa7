import { accessOf, type Endpoint, endpoints, type Operation } from '@tideline/api';
import { newToken, publishConfig } from '@tideline/config';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { answerMetrics } from '../metrics';
import { sharedStore } from '../store';
import { call, type Input, refusal, requestTo, send, temporaryConfig } from '../testing/in-process';
import { recordStory } from '../testing/story';

const tokens = { admin: newToken(), web: newToken(), job: newToken() };
const password = 'a long password';
const config = temporaryConfig({
  teams: [
    { name: 'web', groups: ['stop*', 'healthy', 'web-*'], topics: ['archive'] },
    {
      name: 'payments',
      groups: ['too-*', 'just-*'],
      topics: ['orders'],
      channels: [{ type: 'slack', url: 'http://127.0.0.1/never-sent' }],
    },
  ],
  auth: {
    users: [{ name: 'sam', role: 'operator', teams: ['web'], password }],
    tokens: [
      { name: 'admin', role: 'operator', token: tokens.admin },
      { name: 'web', role: 'operator', teams: ['web'], token: tokens.web },
      { name: 'job', role: 'pusher', teams: ['web'], token: tokens.job },
    ],
  },
});
const as = (who: keyof typeof tokens) => ({ headers: { authorization: `Bearer ${tokens[who]}` } });
const ask = <Name extends Operation>(name: Name, query: Input<Name>['query'] = {}) =>
  call(name, { query, ...as('web') });
const groupsOf = (rows: { group: string | null }[]) => [...new Set(rows.map(({ group }) => group))].sort();
const silence = { endsAt: 'now+1h', reason: 'upgrade' };

beforeAll(() => recordStory(config, Date.now()), 60_000);
beforeEach(() => publishConfig(config));

describe('a chosen team', () => {
  it('narrows the lists, their counts and their exports', async () => {
    const listed = await ask('listSubscriptions', { team: 'web' });
    expect(listed).toMatchObject({
      total: 2,
      counts: { critical: 1, lost: 0 },
      subscriptions: [{ team: 'web' }, { team: 'web' }],
    });
    expect((await ask('listTopics', { team: 'web' })).topics).toMatchObject([
      { topic: 'archive', team: 'web' },
    ]);
    expect(groupsOf((await ask('listAlerts', { team: 'payments' })).alerts)).toEqual([
      'just-in-time',
      'too-late',
    ]);
    expect((await ask('listLossIncidents', { team: 'payments' })).incidents).toMatchObject([
      { team: 'payments' },
    ]);
    expect((await ask('listLosses', { team: 'web' })).losses).toEqual([]);
    expect(groupsOf((await ask('listEvents', { team: 'payments' })).events)).toEqual([
      'just-in-time',
      'too-late',
    ]);
    expect(groupsOf((await ask('getReport', { team: 'web' })).subscriptions)).toEqual(['healthy', 'stopped']);
    expect(await ask('getOverview', { team: 'web' })).toMatchObject({
      openAlerts: 1,
      openLosses: 0,
      counts: { ok: 1, lost: 0 },
    });
    expect((await ask('listChannels', { team: 'web' })).channels).toEqual([]);
    const csv = await send('listSubscriptions', { query: { team: 'payments', format: 'csv' }, ...as('web') });
    expect((await csv.text()).trim().split('\r\n')).toHaveLength(3);
  });

  it.each(['listAlerts', 'listEvents'] as const)('pages through %s without a gap', async (name) => {
    const rowsOf = (page: object): unknown[] => Object.values(page).find(Array.isArray) ?? [];
    const paged: unknown[] = [];
    let cursor: string | null = null;
    do {
      const page: { nextCursor: string | null } = await ask(name, {
        team: 'payments',
        limit: 1,
        ...(cursor && { cursor }),
      });
      paged.push(...rowsOf(page));
      cursor = page.nextCursor;
    } while (cursor);
    expect(paged.length).toBeGreaterThan(1);
    expect(paged).toEqual(rowsOf(await ask(name, { team: 'payments' })));
  });

  it('and the unowned together are everything', async () => {
    const totals = await Promise.all(
      ['web', 'payments', 'unowned'].map((team) => ask('listSubscriptions', { team })),
    );
    expect(totals.reduce((sum, { total }) => sum + total, 0)).toBe((await ask('listSubscriptions')).total);
    expect(totals[2]?.subscriptions.map(({ team }) => team)).toEqual(Array(10).fill(null));
  });

  it('that does not exist is refused by every route that takes one, and never passes for all clear', async () => {
    const names = (Object.entries(endpoints) as [Operation, Endpoint][]).filter(
      ([name, { query }]) => query?.shape.team && name !== 'getCoverage',
    );
    expect(names.length).toBeGreaterThan(15);
    const queryOf = (name: Operation) => ({
      team: 'wbe',
      ...(name === 'listVolumeTopics' && { broker: 1, path: '/data' }),
    });
    for (const [name] of names)
      expect(await refusal(send(name, { query: queryOf(name), ...as('admin') })), name).toBe(
        '400 there is no team "wbe"; the teams are: web, payments',
      );
    const body = { ...silence, match: { team: 'wbe' } };
    expect(await refusal(send('addSilence', { body, ...as('admin') }))).toMatch(
      /^400 match.team: there is no team/,
    );
  });

  it('labels and narrows the metrics', async () => {
    const scrape = async (query: string) =>
      (await answerMetrics(requestTo(`/metrics${query}`, as('web')))).text();
    const all = await scrape('');
    expect(all).toContain(
      'tideline_subscription_dormant{cluster="default",group="stopped",topic="orders",team="web"} 0',
    );
    expect(all).toContain('tideline_subscription_dormant{cluster="default",group="..",topic="archive"} 0');
    expect(all).toContain('severity="lost",team="payments"} 1');
    const own = await scrape('?team=web');
    expect(own).toMatch(/^tideline_cluster_up.*team="web"/ms);
    expect(own).not.toContain('team="payments"');
  });

  it('has a reader’s past alerts and losses as soon as the config gives it the reader', async () => {
    await ask('getReport', { team: 'web' });
    publishConfig({
      ...config,
      teams: config.teams.map((team) => (team.name === 'web' ? { ...team, groups: ['too-late'] } : team)),
    });
    expect((await ask('listLossIncidents', { team: 'web' })).incidents).toMatchObject([
      { group: 'too-late', team: 'web' },
    ]);
    expect(groupsOf((await ask('listAlerts', { team: 'web' })).alerts)).toEqual(['too-late']);
    expect(groupsOf((await ask('getReport', { team: 'web' })).subscriptions)).toEqual(['too-late']);
  });
});

it('a search with * matches whole names', async () => {
  expect(groupsOf((await ask('listSubscriptions', { q: 'J*TIME ord' })).subscriptions)).toEqual([
    'just-in-time',
  ]);
  expect((await ask('listSubscriptions', { q: 'ust-*' })).total).toBe(0);
  expect((await ask('listTopics', { q: '*ive' })).total).toBe(1);
  expect(groupsOf((await ask('listAlerts', { q: 'too*' })).alerts)).toEqual(['too-late']);
  expect((await ask('listLossIncidents', { q: '*-late' })).incidents).toHaveLength(1);
});

describe('a team’s operator', () => {
  const refused = <Name extends Operation>(name: Name, input: Input<Name>) =>
    refusal(send(name, { ...as('web'), ...input }));
  const BEYOND = /^403 you may act only for web, and this reaches/;
  const alertOf = async (group: string) => (await ask('listAlerts', { group, state: 'firing' })).alerts[0]!;

  it.each([
    { group: 'too-late' },
    { group: '*' },
    { group: 'sto*' },
    { group: ['stopped', 'too-late'] },
    { cluster: 'default' },
    { topic: 'archive' },
    { team: 'payments' },
    { team: 'payments', group: 'stopped' },
    { team: 'payments', group: 'not-yet-*' },
    { team: ['web', 'payments'], group: 'stopped' },
    { team: 'web', group: 'too-late' },
    { team: '*' },
    { team: 'unowned' },
  ])('may not silence, retire or acknowledge %j', async (match) => {
    expect(await refused('addSilence', { body: { ...silence, match } })).toMatch(BEYOND);
    expect(await refused('addRetirement', { body: { reason: 'gone', match } })).toMatch(BEYOND);
    expect(await refused('acknowledgeAlerts', { body: { match } })).toMatch(BEYOND);
  });

  it('makes decisions that name the team, lists them there, and takes back only its own', async () => {
    const own = await call('addSilence', { body: { ...silence, match: { group: 'stop*' } }, ...as('web') });
    const wide = await call('addSilence', {
      body: { ...silence, match: { topic: 'orders' } },
      ...as('admin'),
    });
    expect(own.silence.match).toEqual({ group: 'stop*', team: 'web' });
    expect((await ask('listSilences', { team: 'web' })).silences).toHaveLength(2);
    expect((await ask('listSilences', { team: 'payments' })).silences).toMatchObject([
      { id: wide.silence.id },
    ]);
    expect(await refused('endSilence', { id: wide.silence.id })).toMatch(BEYOND);
    await call('endSilence', { id: own.silence.id, ...as('web') });
    await call('endSilence', { id: wide.silence.id, ...as('admin') });

    const retire = async (who: 'web' | 'admin', match: object) =>
      (await call('addRetirement', { body: { reason: 'gone', match }, ...as(who) })).retirement.id;
    const [mine, theirs] = [
      await retire('web', { topic: 'orders', team: 'web' }),
      await retire('admin', { group: 'too-late' }),
    ];
    expect((await ask('listRetirements', { team: 'web' })).retirements).toMatchObject([{ id: mine }]);
    expect((await ask('getCoverage', { topic: '["orders"]', team: 'web' })).subscriptionCount).toBe(2);
    expect(await refused('getCoverage', { query: { team: 'wbe' } })).toMatch(/^400 .*no team "wbe"/);
    expect(await refused('removeRetirement', { id: theirs })).toMatch(BEYOND);
    await call('removeRetirement', { id: mine, ...as('web') });
  });

  it('acknowledges its own alerts, and nothing of a list that holds another’s', async () => {
    const [own, other] = [await alertOf('stopped'), await alertOf('too-late')];
    expect(await refused('acknowledgeAlert', { id: other.id, body: {} })).toMatch(BEYOND);
    const alerts = [own, other].map(({ id, revision }) => ({ id, revision }));
    expect(await refused('acknowledgeSeenAlerts', { body: { alerts } })).toMatch(BEYOND);
    expect(await call('acknowledgeAlerts', { body: { match: { team: 'web' } }, ...as('web') })).toEqual({
      count: 1,
    });
    expect((await alertOf('too-late')).acknowledgement).toBeNull();
    await call('acknowledgeAlert', { id: own.id, body: { note: 'ours' }, ...as('web') });
  });

  it('may hold only its own topic for its own reader', async () => {
    expect(await refused('addHold', { body: { group: 'stopped', topic: 'orders' } })).toMatch(
      /^403 .* team payments$/,
    );
    expect(await refused('addHold', { body: { group: '..', topic: 'archive' } })).toMatch(
      /^403 .* what no team owns$/,
    );
    expect(await refused('addHold', { body: { group: 'web-1', topic: 'archive' } })).toMatch(/^404 /);
  });

  it('may push and remove only its own readers’ positions, as may its pusher', async () => {
    const positions = [{ topic: 'orders', partition: 0, offset: '0' }];
    await call('pushPositions', { body: { reader: 'web-loader', positions }, ...as('job') });
    await call('pushPositions', { body: { reader: 'too-big', positions }, ...as('admin') });
    expect(await refused('pushPositions', { body: { reader: 'too-big', positions }, ...as('job') })).toMatch(
      BEYOND,
    );
    expect(await refused('pushPositions', { body: { reader: 'stray', positions } })).toMatch(BEYOND);
    expect(await refused('removePositions', { query: { reader: 'too-big' } })).toMatch(BEYOND);
    expect((await ask('listPositions', { team: 'web' })).positions).toMatchObject([{ reader: 'web-loader' }]);
    await call('removePositions', { query: { reader: 'web-loader' }, ...as('web') });
  });

  it('may test only its own channels', async () => {
    const channels = ['payments-slack', 'webhook'].map(
      (name) => ({ name, type: 'slack', pager: false }) as const,
    );
    await (await sharedStore()).alerts.outbox.publishChannels(channels);
    for (const { name } of channels)
      expect(await refused('testChannel', { body: { channel: name } })).toMatch(BEYOND);
    publishConfig({
      ...config,
      teams: config.teams.map((team) => ({ ...team, channels: ['payments-slack'] })),
    });
    await call('testChannel', { body: { channel: 'payments-slack' }, ...as('web') });
    expect((await ask('listDeliveries', { team: 'web', limit: 1 })).deliveries).toMatchObject([
      { reason: 'test' },
    ]);
    expect(
      new Set((await ask('listDeliveries', { team: 'unowned' })).deliveries.map(({ channel }) => channel)),
    ).toEqual(new Set(['webhook']));
  });

  it('is limited in a session too, and kept from what is for every operator', async () => {
    const signedIn = await send('signIn', { body: { name: 'sam', password } });
    const headers = { cookie: signedIn.headers.get('set-cookie')!.split(';')[0]! };
    expect((await call('getSession', { headers })).user).toEqual({
      name: 'sam',
      role: 'operator',
      teams: ['web'],
    });
    expect(await refused('addSilence', { body: { ...silence, match: { group: '*' } }, headers })).toMatch(
      BEYOND,
    );
    expect(accessOf(endpoints.listChanges)).toBe('operator');
    expect(await refused('listChanges', { headers })).toMatch(/^403 .* not limited to teams/);
  });
});
