import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { groupBy } from '../../math/group-by';
import { STATUSES, type Status } from '../../model/subscription';
import { HOUR, MINUTE } from '../../text/duration';
import type { Route } from '../settings';
import { Scene } from '../testing/scene';
import { restateFiring } from './plan';

const groups = (scene: Scene, count: number, status: Status = 'critical') =>
  Array.from({ length: count }, (_, index) => scene.subscription(status, { group: `group-${index}` }));
const onTopics = (scene: Scene, ...statuses: Status[]) =>
  scene.poll(statuses.map((status, index) => scene.subscription(status, { topic: `topic-${index}` })));

describe('few pages', () => {
  test('a group pages once for all its topics, and its incident ends with the last of them', () => {
    const scene = new Scene();
    expect(onTopics(scene, 'critical', 'critical')).toEqual(['chat firing', 'pager firing']);
    expect(onTopics(scene, 'ok', 'critical')).toEqual(['chat resolved']);
    expect(onTopics(scene, 'ok', 'ok')).toEqual(['chat resolved', 'pager resolved']);
  });

  test("a group's next topic waits while its page rings, and pages as soon as that ends", () => {
    const scene = new Scene();
    onTopics(scene, 'critical', 'ok');
    expect(onTopics(scene, 'critical', 'critical')).toEqual(['chat firing']);
    expect(onTopics(scene, 'ok', 'critical')).toEqual(['chat resolved', 'pager firing', 'pager resolved']);
  });

  test('an incident that was acknowledged a while ago does not swallow the next topic', () => {
    const scene = new Scene();
    scene.stay('critical');
    scene.acknowledgeAll();
    scene.stay('critical', 10 * MINUTE);
    const both = [scene.subscription('critical'), scene.subscription('critical', { topic: 'refunds' })];
    expect(scene.poll(both)).toContain('pager firing');
  });

  test.each([
    [10, 10],
    [11, 1],
  ])('%i groups together make %i incidents', (count, incidents) => {
    const scene = new Scene();
    scene.poll(groups(scene, count));
    expect(new Set(scene.incidentKeys('firing')).size).toBe(incidents);
  });

  test('groups that follow one another share a page every five minutes, and one that fails much later pages at once', () => {
    const scene = new Scene();
    for (let count = 4; count <= 100; count += 4) scene.poll(groups(scene, count));
    expect(scene.incidentKeys('firing')).toHaveLength(8 + 3);
    scene.repeat(10 * MINUTE, () => scene.poll(groups(scene, 100)));
    const pages = scene.sent.filter(({ channel }) => channel === 'pager');
    expect(pages.slice(8).map(({ alertIds }) => alertIds.length)).toEqual([4, 40, 40, 8]);
    expect(scene.poll(groups(scene, 101))).toContain('pager firing');
  });

  test('300 groups make one message for each channel, and one reminder', () => {
    const scene = new Scene({ pollIntervalMs: 10 * MINUTE });
    const sent = scene.repeat(5 * HOUR, () => scene.poll(groups(scene, 300)));
    expect(sent).toEqual(['chat firing', 'pager firing', 'chat reminder', 'pager reminder']);
    expect(scene.sent[0]).toMatchObject({
      title: expect.stringContaining('300 groups'),
      alertIds: { length: 300 },
    });
  });

  test.each([
    ['alive', [300, 100]],
    ['idle', [100, 100, 100, 100]],
  ] as const)('a webhook gets 400 %s groups in messages of %j', (standing, sizes) => {
    const scene = new Scene({ channels: [{ name: 'hook', type: 'webhook', pager: false }] });
    scene.poll(groups(scene, 400).map((subscription) => ({ ...subscription, standing })));
    expect(scene.sent.map(({ alerts }) => alerts.length)).toEqual(sizes);
  });

  test('a warning waits a poll for others, and a critical alert takes it along at once', () => {
    const scene = new Scene();
    scene.stay('warning', 2 * MINUTE);
    expect(scene.poll([scene.subscription('warning'), ...groups(scene, 1)])).toEqual([
      'chat firing',
      'pager firing',
    ]);
    expect(scene.sent.map(({ alerts }) => alerts.map(({ severity }) => severity))).toEqual([
      ['critical', 'warning'],
      ['critical'],
    ]);
  });

  test.each([
    [false, ['chat firing']],
    [true, ['chat firing', 'pager firing']],
  ])('with pageDormant %s, a dormant subscription reaches %j', (pageDormant, sent) => {
    const scene = new Scene({ routes: [route({ channels: ['pager'], severities: ['critical'] })] });
    const rule = { ...scene.subscription('ok').rule, pageDormant };
    expect(scene.stay('critical', 1, { dormant: true, rule })).toEqual(sent);
  });
});

function route(changes: Partial<Route>): Route {
  return { channels: ['chat'], match: {}, severities: null, kinds: null, ...changes };
}

test.each<[string, Route[], string[]]>([
  ['no route', [], ['chat firing']],
  ['another group', [route({ match: { group: 'audit' } })], []],
  ['two that match', [route({ match: { topic: 'ord*' } }), route({})], ['chat firing']],
  ['its label', [route({ match: { team: 'pay*' } })], ['chat firing']],
  ['a label that it lacks', [route({ match: { constructor: '*' } })], []],
  ['critical only', [route({ severities: ['critical'] })], []],
  ['another kind', [route({ kinds: ['blind'] })], []],
  ['a pager, by pattern', [route({ channels: ['pager'], match: { group: '*' } })], ['chat firing']],
  [
    'a pager, by severity',
    [route({ channels: ['pager'], severities: ['warning'] })],
    ['chat firing', 'pager firing'],
  ],
])('routing a warning: %s', (_, routes, sent) => {
  const scene = new Scene({ routes });
  expect(scene.stay('warning', HOUR, { labels: { team: 'payments' } })).toEqual(sent);
});

test('a route for critical alerts takes losses too', () => {
  const scene = new Scene({ routes: [route({ severities: ['critical'] })] });
  expect(scene.poll([], { losses: [scene.loss()] })).toContain('chat firing');
});

test('Alertmanager hears of easing too, gets no reminders, and has what it was told restated', () => {
  const channel = { name: 'am', type: 'alertmanager', pager: false } as const;
  const scene = new Scene({ channels: [channel] });
  expect([...scene.stay('critical'), ...scene.stay('warning', 9 * HOUR)]).toEqual(['am firing', 'am firing']);
  expect(scene.sent[1]?.alerts).toMatchObject([{ severity: 'warning', previous: { severity: 'critical' } }]);
  scene.silence(HOUR);
  expect(scene.stay('critical')).toEqual([]);
  const context = { cluster: 'prod', now: scene.now, policy: scene.policy, newId: () => 'id' };
  expect(restateFiring(scene.open, channel, context)).toMatchObject([{ alerts: [{ severity: 'warning' }] }]);
});

test('whatever happens, each incident that opens is resolved once, and never before it opens', () => {
  const step = fc.record({
    statuses: fc.array(fc.constantFrom(...STATUSES), { minLength: 30, maxLength: 30 }),
    act: fc.constantFrom('nothing', 'acknowledge', 'silence', 'plan work', 'wait'),
  });
  const closesAll = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    const scene = new Scene();
    for (const { statuses, act } of steps) {
      if (act === 'acknowledge') scene.acknowledgeAll();
      if (act === 'wait') scene.now += 5 * HOUR;
      if (act === 'silence' || act === 'plan work')
        scene.silence(2 * HOUR, { match: { group: '*1' }, plannedWork: act !== 'silence' });
      const subscriptions = statuses.map((status, index) =>
        scene.subscription(status, { group: `group-${index % 15}`, topic: `topic-${index % 2}` }),
      );
      const lost = subscriptions.filter(({ status }) => status === 'lost');
      const losses = lost.map(({ group, topic }) =>
        scene.loss({ id: `${group} ${topic} ${scene.now}`, group, topic }),
      );
      scene.poll(subscriptions, { losses });
      expect(new Set(scene.open.map(({ key }) => key)).size).toBe(scene.open.length);
    }
    scene.poll([]);
    scene.acknowledgeAll();
    scene.poll([]);
    expect(scene.open).toEqual([]);
    for (const [, messages] of groupBy(
      scene.sent.filter(({ channel }) => channel === 'pager'),
      (sent) => sent.incidentKey,
    )) {
      expect(messages.map(({ reason }) => reason).join(' ')).toMatch(
        /^firing( reminder| acknowledged)* resolved$/,
      );
    }
  });
  fc.assert(closesAll, { seed: 3, numRuns: 30 });
});
