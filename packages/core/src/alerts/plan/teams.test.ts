import { describe, expect, test } from 'vitest';
import { SimulatedWatch } from '../../testing/simulated-watch';
import { aTeam } from '../../testing/teams';
import { HOUR, MINUTE } from '../../text/duration';
import type { ChannelSummary } from '../channel';
import type { AlertPolicy } from '../settings';
import { Scene } from '../testing/scene';

const chat = (name: string): ChannelSummary => ({ name, type: 'slack', pager: false });
const pager = (name: string): ChannelSummary => ({ name, type: 'pagerduty', pager: true });

const teams = [
  aTeam('payments', ['billing*'], { topics: ['orders'], channels: ['payments-pager', 'payments-chat'] }),
  aTeam('web', ['web*'], { channels: ['web-pager'] }),
  aTeam('data', ['etl*'], { channels: ['data-pager'] }),
];
const ofTeams = [pager('payments-pager'), chat('payments-chat'), pager('web-pager'), pager('data-pager')];
const channels = [...ofTeams, chat('ops')];

function sceneWith(policy: Partial<AlertPolicy> = {}): Scene {
  return new Scene({ teams, channels, ...policy });
}

function pollOf(scene: Scene, groups: string[], changes = {}): string[] {
  return scene.poll(groups.map((group) => scene.subscription('critical', { group, ...changes })));
}

/** Every reader that a channel's messages name. */
function namedTo({ sent }: Pick<Scene, 'sent'>, channel: string): unknown[] {
  const alerts = sent.filter((one) => one.channel === channel).flatMap((one) => one.alerts);
  return [
    ...new Set(alerts.flatMap((alert) => [alert, ...alert.idleReaders]).map(({ group }) => group)),
  ].sort();
}

test('a team’s channels get its alerts with no route, and no others', () => {
  expect(pollOf(sceneWith(), ['billing'])).toEqual([
    'payments-pager firing',
    'payments-chat firing',
    'ops firing',
  ]);
  expect(pollOf(sceneWith(), ['stray'])).toEqual(['ops firing']);
});

test('a route adds to what a team’s channel gets', () => {
  const scene = sceneWith({
    routes: [{ channels: ['web-pager'], match: { team: 'unowned' }, severities: null, kinds: null }],
  });
  pollOf(scene, ['billing', 'web', 'stray']);
  expect(namedTo(scene, 'web-pager')).toEqual(['stray', 'web']);
});

test('in a storm each team gets one incident of its own, and a link to its own list', () => {
  const scene = sceneWith();
  const many = (prefix: string): string[] =>
    Array.from({ length: 12 }, (_, index) => `${prefix}-${index}`).sort();
  const sent = pollOf(scene, [...many('billing'), ...many('web'), 'etl']);
  expect(sent.filter((one) => one.includes('pager'))).toHaveLength(3);
  expect(['payments-pager', 'web-pager', 'data-pager'].map((name) => namedTo(scene, name))).toEqual([
    many('billing'),
    many('web'),
    ['etl'],
  ]);
  expect(scene.sent.find(({ channel }) => channel === 'web-pager')?.link).toMatch(/team=web$/);
});

test('a page that names idle readers names only its own team’s', () => {
  const scene = sceneWith();
  pollOf(scene, ['billing-1', 'billing-2', 'stray', 'web'], { standing: 'idle' });
  expect(namedTo(scene, 'payments-chat')).toEqual(['billing-1', 'billing-2']);
  expect(namedTo(scene, 'web-pager')).toEqual(['web']);
  expect(scene.open.filter(({ pages }) => pages).map(({ group }) => group)).toEqual([
    'billing-1',
    'stray',
    'web',
  ]);
});

test('each team is told only of its own groups that never commit', async () => {
  const alerting = { teams, channels: channels.map(({ name }) => chat(name)) };
  const watch = new SimulatedWatch({}, { policy: { teams }, alerting });
  watch.cluster.addTopic({ name: 'orders', writeRate: 10 });
  for (const id of ['web-1', 'web-2', 'etl']) watch.cluster.addGroup({ id, topics: ['orders'], members: 1 });
  watch.tamper((snapshot) => {
    for (const group of snapshot.groups) group.commits = [];
  });
  await watch.run(10 * MINUTE);
  const told = watch.sent.filter(({ channel, reason }) => channel !== 'ops' && reason === 'firing');
  expect(
    told.map(({ channel, alerts }) => [
      channel,
      alerts.map(({ summary }) => /guarded: (.*) ha(s|ve) members/.exec(summary)?.[1]),
    ]),
  ).toEqual([
    ['web-pager', ['web-1, web-2']],
    ['data-pager', ['etl']],
  ]);
});

describe('a page reaches someone', () => {
  test('through a shared channel, before any team’s pager', () => {
    const routes = [{ channels: ['ops'], match: { group: 'audit' }, severities: null, kinds: null }];
    expect(pollOf(sceneWith({ routes }), ['stray'])).toEqual(['ops firing']);
  });

  test('through a team’s, where there is no other', () => {
    expect(pollOf(sceneWith({ channels: ofTeams }), ['stray'])).toEqual(['payments-pager firing']);
    expect(pollOf(sceneWith({ channels: ofTeams, fallbackChannels: [] }), ['stray'])).toEqual([]);
  });

  test('through one other team, and no more, when nothing gets through', () => {
    const scene = sceneWith();
    scene.repeat(HOUR, () => {
      scene.undelivered = scene.sent.map(({ channel, alertIds }) => ({
        channel,
        alertId: alertIds[0]!,
        state: 'retried',
      }));
      return pollOf(scene, ['web']);
    });
    expect(scene.sent.map(({ channel }) => channel)).toEqual(['web-pager', 'ops', 'payments-pager']);
  });
});

describe('when a reader moves to another team', () => {
  const move = (scene: Scene): void => {
    scene.policy.teams = [
      aTeam('payments', [], { channels: ['payments-pager', 'payments-chat'] }),
      aTeam('web', ['billing'], { channels: ['web-pager'] }),
      teams[2]!,
    ];
  };

  test('the new team is paged, and the old one hears only of the end', () => {
    const scene = sceneWith();
    scene.stay('critical');
    move(scene);
    expect(scene.stay('critical', 5 * HOUR).filter((one) => !one.startsWith('ops'))).toEqual([
      'web-pager firing',
      'web-pager reminder',
    ]);
    expect(scene.stay('ok')).toEqual(
      ['payments-pager', 'payments-chat', 'web-pager', 'ops'].map((name) => `${name} resolved`),
    );
    expect(scene.saved.size).toBe(1);
  });

  test('the old team’s silence lets go of it', () => {
    const scene = sceneWith();
    scene.silence(HOUR, { match: { group: 'billing', team: 'payments' } });
    expect(scene.stay('critical')).toEqual([]);
    move(scene);
    expect(scene.stay('critical')).toEqual(['web-pager firing', 'ops firing']);
  });

  test('a loss that nobody has acknowledged goes with it', () => {
    const scene = sceneWith();
    scene.poll([scene.subscription('lost')], { losses: [scene.loss()] });
    scene.poll([]);
    move(scene);
    expect(scene.poll([])).toEqual(['web-pager firing']);
  });
});
