import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../text/duration';
import type { Route } from '../settings';
import { Scene } from '../testing/scene';

const routed = (channels: string[], group: string): Route => ({
  channels,
  match: { group },
  severities: null,
  kinds: null,
});

describe('a page that no route takes', () => {
  const routes = [routed(['chat', 'pager'], 'audit')];

  test.each([
    [null, ['pager firing', 'pager resolved']],
    [['chat'], ['chat firing', 'chat resolved']],
  ])('with fallbackChannels %j makes %j', (fallbackChannels, sent) => {
    const scene = new Scene({ routes, fallbackChannels });
    expect([...scene.stay('critical'), ...scene.stay('ok')]).toEqual(sent);
  });

  test('goes to the first channel where there is no pager', () => {
    const channels = ['chat', 'mail'].map((name) => ({ name, type: 'slack', pager: false }) as const);
    const scene = new Scene({ channels, routes: [routed(['chat', 'mail'], 'audit')] });
    expect(scene.stay('critical')).toEqual(['chat firing']);
  });

  test('goes nowhere with an empty list, and says so', () => {
    const scene = new Scene({ routes, fallbackChannels: [] });
    expect(scene.stay('critical', HOUR)).toEqual([]);
    expect(scene.open).toMatchObject([{ quietReason: 'no-channel' }]);
  });

  test('is the only kind of alert that falls back', () => {
    expect(new Scene({ routes }).stay('warning', HOUR)).toEqual([]);
  });
});

describe('a page that does not get through', () => {
  function failing(refused: boolean, fallbackChannels: string[] | null = null): Scene {
    const scene = new Scene({ routes: [routed(['chat'], 'audit')], fallbackChannels });
    expect(scene.stay('critical')).toEqual(['pager firing']);
    scene.undelivered = [
      { channel: 'pager', alertId: scene.open[0]!.id, state: refused ? 'refused' : 'retried' },
    ];
    return scene;
  }

  test('to a dead receiver goes to another channel once, which also hears of the end', () => {
    const scene = failing(false);
    expect(scene.stay('critical', HOUR)).toEqual(['chat firing']);
    scene.undelivered = [];
    expect(scene.stay('ok')).toEqual(['chat resolved', 'pager resolved']);
  });

  test('because it was refused is also sent again every five minutes', () => {
    expect(failing(true).stay('critical', 11 * MINUTE)).toEqual([
      'chat firing',
      'pager reminder',
      'pager reminder',
    ]);
  });

  test('because it was refused is sent again with every poll when the deadline is near', () => {
    const scene = new Scene({ routes: [routed(['chat'], 'audit')], fallbackChannels: ['pager'] });
    const near = { headroomMs: 2 * MINUTE };
    scene.stay('critical', 1, near);
    scene.undelivered = [{ channel: 'pager', alertId: scene.open[0]!.id, state: 'refused' }];
    expect(scene.stay('critical', MINUTE, near)).toEqual(['chat firing', 'pager reminder', 'pager reminder']);
  });

  test('tries no other channel with an empty list', () => {
    expect(failing(false, []).stay('critical', HOUR)).toEqual([]);
  });
});

describe('a message that does not page, and is refused', () => {
  function refuse(scene: Scene): void {
    scene.undelivered = [{ channel: 'chat', alertId: scene.open[0]!.id, state: 'refused' }];
  }

  test.each([
    ['a warning', 'warning', {}, 'chat reminder'],
    ['that about dormant readers', 'critical', { dormant: true }, 'chat firing'],
  ] as const)(
    'such as %s is sent again every five minutes until it is taken',
    (_, status, changes, again) => {
      const scene = new Scene();
      expect(scene.stay(status, 3 * MINUTE, changes)).toEqual(['chat firing']);
      refuse(scene);
      expect(scene.stay(status, 10 * MINUTE, changes)).toEqual([again, again]);
      scene.undelivered = [];
      expect(scene.stay(status, HOUR, changes)).toEqual([]);
    },
  );

  test('such as a notice is sent again too, and ends once it is taken', () => {
    const scene = new Scene();
    const notice = {
      kind: 'reader-gone',
      group: 'billing',
      topic: 'orders',
      message: 'Gone.',
      commits: null,
    } as const;
    expect(scene.poll([], { notices: [notice] })).toEqual(['chat firing']);
    refuse(scene);
    expect(scene.repeat(6 * MINUTE, () => scene.poll([]))).toEqual(['chat firing']);
    scene.undelivered = [];
    expect(scene.poll([])).toEqual([]);
    expect(scene.open).toEqual([]);
  });
});

describe('a notice', () => {
  const deleted = (message: string) => ({
    notices: [{ kind: 'reader-gone', group: 'billing', topic: 'orders', message, commits: null } as const],
  });

  test('that is still refused does not swallow the next about the same reader', () => {
    const scene = new Scene();
    scene.poll([], deleted('The first.'));
    scene.undelivered = [{ channel: 'chat', alertId: scene.open[0]!.id, state: 'refused' }];
    scene.poll([], deleted('The second.'));
    expect(scene.sent.at(-1)!.alerts).toMatchObject([{ summary: 'The second.' }]);
  });

  test('ends once one channel has taken it, though another is dead', () => {
    const scene = new Scene({
      channels: ['chat', 'dead'].map((name) => ({ name, type: 'slack', pager: false })),
    });
    scene.poll([], deleted('Gone.'));
    scene.undelivered = [{ channel: 'dead', alertId: scene.open[0]!.id, state: 'refused' }];
    scene.poll([]);
    expect(scene.open).toEqual([]);
  });

  test.each([
    [true, ['chat firing']],
    [false, []],
  ])('under a silence with plannedWork %s makes %j', (plannedWork, sent) => {
    const scene = new Scene();
    scene.silence(HOUR, { plannedWork });
    expect(scene.poll([], deleted('Gone.'))).toEqual(sent);
  });
});
