import { describe, expect, test } from 'vitest';
import type { BrokerSnapshot } from '../model/snapshot';
import { DAY, HOUR, MINUTE } from '../text/duration';
import { Scene } from './testing/scene';

const BOTH_FIRING = ['chat firing', 'pager firing'];

describe('an acknowledgement does not swallow', () => {
  function withBrokersDown(scene: Scene, ...ids: number[]): string[] {
    return scene.poll([], { brokers: ids.map((id) => ({ id, error: 'no answer' }) as BrokerSnapshot) });
  }

  test.each([
    ['the whole cluster going out of sight', (scene: Scene) => scene.poll([], { error: 'refused' })],
    ['a second broker going out of sight', (scene: Scene) => withBrokersDown(scene, 1, 2)],
  ])('%s', (_, worse) => {
    const scene = new Scene();
    expect(scene.repeat(11 * MINUTE, () => withBrokersDown(scene, 1))).toEqual(BOTH_FIRING);
    scene.acknowledgeAll();
    expect(scene.repeat(HOUR, () => withBrokersDown(scene, 1))).toEqual(['pager acknowledged']);
    expect(scene.repeat(HOUR, () => worse(scene))).toEqual(BOTH_FIRING);
  });

  test('a real group that turns critical during a storm of throw-away groups', () => {
    const scene = new Scene({ pollIntervalMs: MINUTE });
    const storm = (count: number) =>
      Array.from({ length: count }, (_, index) => scene.subscription('critical', { group: `tmp-${index}` }));
    scene.poll(storm(11));
    for (let count = 12; count <= 20; count++) {
      scene.acknowledgeAll();
      scene.poll(storm(count));
    }
    scene.acknowledgeAll();
    scene.poll([...storm(20), scene.subscription('critical')]);
    const page = scene.sent.findLast(({ channel, reason }) => channel === 'pager' && reason === 'firing');
    expect(page?.alerts).toMatchObject([{ group: 'billing' }]);
    expect(scene.incidentKeys('firing').filter((key) => key === page?.incidentKey)).toHaveLength(1);
  });

  test('a deadline that comes twice as near', () => {
    const scene = new Scene();
    scene.stay('critical', 1, { headroomMs: 5 * HOUR });
    scene.acknowledgeAll();
    expect(scene.stay('critical', 1, { headroomMs: 4 * HOUR })).toEqual(['pager acknowledged']);
    expect(scene.stay('critical', 1, { headroomMs: HOUR })).toEqual(BOTH_FIRING);
  });
});

test("a silence for planned work over an open loss is broken once by another partition's loss", () => {
  const scene = new Scene();
  const lose = (...partitions: number[]) => {
    const loss = scene.loss();
    const ranges = partitions.map((partition) => ({ ...loss.ranges[0]!, partition }));
    return scene.poll([scene.subscription('lost', { risk: 'critical' })], { losses: [{ ...loss, ranges }] });
  };
  lose(0);
  scene.silence(DAY, { plannedWork: true });
  expect(scene.repeat(HOUR, () => lose(0))).toEqual([]);
  expect(scene.repeat(HOUR, () => lose(0, 1))).toEqual(BOTH_FIRING);
  expect(scene.timeline.map(({ type }) => type)).toEqual(['lost', 'silenced', 'lost', 'silence-broken']);
});

describe('a silence for a risk, when data is lost,', () => {
  function loseUnder(plannedWork: boolean): { scene: Scene; sent: string[] } {
    const scene = new Scene();
    scene.silence(10 * MINUTE, { kind: 'retention-risk', plannedWork });
    expect(scene.stay('critical')).toEqual([]);
    return { scene, sent: scene.poll([scene.subscription('lost')], { losses: [scene.loss()] }) };
  }

  test('holds if it is not for planned work', () => {
    const { scene, sent } = loseUnder(false);
    expect(sent).toEqual([]);
    expect(scene.timeline.map(({ type }) => type)).toEqual(['fired', 'silenced', 'lost']);
  });

  test('lets the page through if it is, and does not claim to have ended', () => {
    const { scene, sent } = loseUnder(true);
    expect(sent).toEqual(BOTH_FIRING);
    expect(scene.timeline.at(-1)).toMatchObject({
      type: 'silence-broken',
      message: expect.stringContaining('It is now “Data lost”'),
    });
  });
});

test.each([
  [-1, 'comes before the work ends'],
  [1, 'comes too soon after the work ends'],
])('a deadline %i ms from the end of planned work breaks its silence: it %s', (afterEndMs, cause) => {
  const scene = new Scene();
  scene.silence(HOUR, { plannedWork: true });
  scene.stay('critical', 1, { headroomMs: HOUR + afterEndMs });
  expect(scene.timeline.at(-1)?.message).toContain(cause);
});

test.each(['lost', 'ok'] as const)('retiring a group that is %s ends the alert for its loss', (status) => {
  const scene = new Scene({ pollIntervalMs: 10 * MINUTE });
  scene.poll([scene.subscription('lost')], { losses: [scene.loss()] });
  scene.stay(status);
  const poll = () =>
    scene.poll([scene.subscription(status, { retired: true })], {
      losses: status === 'lost' ? [scene.loss()] : [],
    });
  expect(scene.repeat(5 * HOUR, poll)).toEqual(['chat resolved', 'pager resolved']);
  expect([...scene.saved.values()]).toMatchObject([{ kind: 'data-lost', resolution: 'retired' }]);
});
