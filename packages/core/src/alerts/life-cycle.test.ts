import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../text/duration';
import { Scene, SLOW_TO_CALL_BLIND } from './testing/scene';

const BOTH_FIRING = ['chat firing', 'pager firing'];
const BOTH_RESOLVED = ['chat resolved', 'pager resolved'];

describe('retention risk', () => {
  test('goes from pending to warning to critical to resolved as one alert, with commits at each step', () => {
    const scene = new Scene();
    expect(scene.stay('warning', 2 * MINUTE)).toEqual([]);
    expect(scene.open).toMatchObject([{ state: 'pending' }]);
    expect(scene.stay('warning', MINUTE)).toEqual(['chat firing']);
    expect(scene.stay('critical')).toEqual(BOTH_FIRING);
    expect(scene.stay('warning', HOUR)).toEqual([]);
    expect(scene.stay('ok')).toEqual(BOTH_RESOLVED);
    expect([...scene.saved.values()]).toMatchObject([{ resolution: 'recovered', peakSeverity: 'critical' }]);
    expect(scene.timeline.map(({ type }) => type)).toEqual([
      'pending',
      'fired',
      'escalated',
      'eased',
      'resolved',
    ]);
    for (const { commits } of scene.timeline) expect(commits).toEqual([{ partition: 0, offset: 1100n }]);
  });

  test('a critical alert is sent in the poll that finds it', () => {
    expect(new Scene().stay('critical')).toEqual(BOTH_FIRING);
  });

  test.each([SECOND, 30 * SECOND])(
    'with a window of a minute and polls every %i ms, a warning waits 5 s at most',
    (pollIntervalMs) => {
      const scene = new Scene({ pollIntervalMs });
      const deadline = scene.now + 30 * SECOND;
      const rule = { ...scene.subscription('ok').rule, warningMs: 30 * SECOND, criticalMs: 12 * SECOND };
      const warn = () =>
        scene.poll([scene.subscription('warning', { rule, headroomMs: deadline - scene.now })]);
      expect(scene.repeat(5 * SECOND, warn)).toEqual(['chat firing']);
    },
  );

  test.each(['ok', 'recovering'] as const)(
    'a warning that turns %s while pending leaves no trace',
    (status) => {
      const scene = new Scene();
      expect([...scene.stay('warning', MINUTE), ...scene.stay(status, HOUR)]).toEqual([]);
      expect(scene.saved.size).toBe(0);
    },
  );

  test.each(['unknown', 'lost', 'recovering'] as const)(
    '%s neither opens an alert nor resolves one',
    (status) => {
      const scene = new Scene(SLOW_TO_CALL_BLIND);
      expect(scene.stay(status, HOUR)).toEqual([]);
      scene.stay('critical');
      expect(scene.stay(status, HOUR)).toEqual([]);
      expect(scene.open.filter(({ kind }) => kind !== 'blind')).toMatchObject([
        { state: 'firing', severity: 'critical', deadlineAt: expect.any(Number) },
      ]);
    },
  );

  test('an alert keeps its deadline while its partition cannot be read', () => {
    const scene = new Scene();
    const deadlineAt = scene.now + HOUR;
    scene.stay('critical');
    scene.stay('unknown', MINUTE, { risk: 'critical' });
    expect(scene.open).toMatchObject([{ deadlineAt }, { kind: 'blind', state: 'pending' }]);
  });

  test('a clock that is set back holds up neither a warning nor its reminder', () => {
    const scene = new Scene();
    scene.stay('warning');
    scene.now -= DAY;
    expect(scene.stay('warning', MINUTE)).toEqual(['chat firing']);
    scene.now -= DAY;
    expect(scene.stay('warning', MINUTE)).toEqual(['chat reminder']);
  });

  test('a subscription is taken as gone only from a whole reading', () => {
    const scene = new Scene();
    scene.stay('critical');
    expect(scene.poll([], { error: 'connection refused' })).toEqual([]);
    expect(
      scene.poll([], { problems: [{ kind: 'unreachable', input: 'groups', message: 'no answer' }] }),
    ).toEqual([]);
    expect(scene.poll([])).toEqual(BOTH_RESOLVED);
    expect(scene.sent.at(-1)?.title).toBe('[prod] No longer watched: billing on orders');
  });

  test('retiring ends the alert, and a subscription that comes back gets a new one', () => {
    const scene = new Scene();
    scene.stay('critical');
    expect(scene.stay('critical', HOUR, { retired: true })).toEqual(BOTH_RESOLVED);
    expect(scene.stay('critical')).toEqual(BOTH_FIRING);
    expect([...scene.saved.values()].map(({ resolution }) => resolution)).toEqual(['retired', null]);
  });

  test('a changed setting of its topic joins the timeline', () => {
    const scene = new Scene();
    const event = {
      kind: 'config-changed',
      at: scene.now,
      group: null,
      message: 'lowered',
      change: null,
    } as const;
    scene.poll([scene.subscription('critical')], {
      events: [
        { ...event, topic: 'orders' },
        { ...event, topic: 'other' },
      ],
    });
    expect(scene.timeline.map(({ type }) => type)).toEqual(['cluster-event', 'fired']);
  });
});

describe('loss', () => {
  const lose = (scene: Scene, loss = scene.loss()) =>
    scene.poll([scene.subscription('lost')], { losses: [loss] });
  const goOnLosing = (scene: Scene, loss = scene.loss()) =>
    scene.poll([scene.subscription('lost', { risk: 'critical' })], { losses: [loss] });

  test('after a loss and a reset nothing says recovered, and the alert stays until it is acknowledged', () => {
    const scene = new Scene();
    scene.stay('critical', 10 * MINUTE);
    expect(lose(scene)).toEqual(BOTH_FIRING);
    expect(
      scene.poll([scene.subscription('ok')], { losses: [scene.loss({ closedAt: scene.now }, 9100n)] }),
    ).toEqual([]);
    expect(scene.stay('ok', 5 * HOUR)).toEqual(['chat reminder', 'pager reminder']);
    expect(scene.open).toMatchObject([
      { id: 'id-1', kind: 'data-lost', summary: expect.stringContaining('lost 8,000') },
    ]);
    scene.acknowledgeAll();
    expect(scene.stay('ok')).toEqual([...BOTH_RESOLVED, 'pager resolved']);
    expect(scene.sent.at(-1)?.title).toBe('[prod] Loss acknowledged: billing on orders');
    expect(scene.incidentKeys('resolved')).toEqual(scene.incidentKeys('firing'));
  });

  test('a loss that comes while the page for its risk is ringing pages when that has rung for five minutes', () => {
    const scene = new Scene();
    scene.stay('critical');
    expect(scene.repeat(4.5 * MINUTE, () => goOnLosing(scene))).toEqual(['chat firing']);
    expect(goOnLosing(scene)).toEqual(['pager firing']);
  });

  test('an acknowledged loss pages again if it grows when nothing more was about to go', () => {
    const scene = new Scene();
    lose(scene);
    scene.acknowledgeAll();
    expect(scene.stay('lost', HOUR)).toEqual(['pager acknowledged']);
    expect(lose(scene, scene.loss({}, 5000n))).toEqual(BOTH_FIRING);
  });

  test('an acknowledged loss is quiet while it grows, and ends when the group is safe', () => {
    const scene = new Scene();
    goOnLosing(scene);
    scene.acknowledgeAll();
    expect(scene.repeat(5 * HOUR, () => goOnLosing(scene, scene.loss({}, 5000n)))).toEqual([
      'pager acknowledged',
    ]);
    expect(scene.stay('ok')).toEqual(BOTH_RESOLVED);
  });

  test('a loss that nobody acknowledged does not hide the next danger', () => {
    const scene = new Scene();
    lose(scene);
    scene.stay('ok', 10 * MINUTE);
    expect(scene.stay('critical')).toEqual(BOTH_FIRING);
    expect(scene.open.map(({ kind }) => kind)).toEqual(['data-lost', 'retention-risk']);
  });

  test('the way back from a loss opens no warning that would be called recovered', () => {
    const scene = new Scene();
    goOnLosing(scene);
    const sent = (['critical', 'warning', 'ok'] as const).flatMap((status) => scene.stay(status, HOUR));
    expect(sent).toEqual([]);
    expect(scene.saved.size).toBe(1);
  });

  test('a relapse on the way back from an acknowledged loss pages, and the closing of that loss is no news', () => {
    const scene = new Scene();
    const loss = scene.loss();
    lose(scene, loss);
    scene.acknowledgeAll();
    expect(scene.stay('warning', HOUR)).toEqual(['pager acknowledged']);
    expect(scene.stay('critical', MINUTE)).toEqual(BOTH_FIRING);
    expect(scene.open).toMatchObject([{ id: 'id-1', kind: 'data-lost', acknowledgement: null }]);
    scene.acknowledgeAll();
    const losses = [{ ...loss, closedAt: scene.now }];
    expect(scene.poll([scene.subscription('ok')], { losses })).toEqual([...BOTH_RESOLVED, 'pager resolved']);
  });

  test('a possible loss after a critical page neither pages again nor ends the page', () => {
    const scene = new Scene();
    scene.stay('critical', 10 * MINUTE);
    expect(lose(scene, scene.loss({ certainty: 'possible' }))).toEqual(['chat firing']);
    expect(scene.open).toMatchObject([{ pages: true }]);
    expect(lose(scene)).toEqual(BOTH_FIRING);
  });

  test('a possible loss pages only once it is certain', () => {
    const scene = new Scene();
    expect(lose(scene, scene.loss({ certainty: 'possible' }))).toEqual(['chat firing']);
    expect(scene.sent[0]?.title).toContain('Possible loss');
    expect(lose(scene)).toEqual(BOTH_FIRING);
  });

  test('a possible loss does not hide a critical risk from the pager', () => {
    const scene = new Scene();
    const losses = [scene.loss({ certainty: 'possible' })];
    expect(scene.poll([scene.subscription('lost', { risk: 'critical' })], { losses })).toEqual(BOTH_FIRING);
  });

  test('a loss from before first sight is told without a page', () => {
    const scene = new Scene();
    expect(lose(scene, scene.loss({ atFirstSight: true }))).toEqual(['chat firing']);
    expect(scene.open).toMatchObject([{ kind: 'data-lost', quietReason: 'past-loss' }]);
  });

  test('nobody is told of the one marker that a reader always stays short of', () => {
    const scene = new Scene();
    expect(lose(scene, scene.loss({ markersOnly: true }))).toEqual([]);
    expect(scene.saved.size).toBe(0);
  });

  test('data that went with its topic is alerted on though the subscription is gone', () => {
    const scene = new Scene();
    expect(scene.poll([], { losses: [scene.loss({ closedAt: scene.now })] })).toEqual(BOTH_FIRING);
    expect(scene.repeat(HOUR, () => scene.poll([]))).toEqual([]);
    scene.acknowledgeAll();
    expect(scene.poll([])).toEqual(BOTH_RESOLVED);
  });
});

describe('acknowledging', () => {
  test('stops reminders until the alert gets worse', () => {
    const scene = new Scene();
    expect(scene.stay('warning', 9 * HOUR)).toEqual(['chat firing', 'chat reminder', 'chat reminder']);
    scene.acknowledgeAll();
    expect(scene.stay('warning', 9 * HOUR)).toEqual([]);
    expect(scene.stay('critical', 5 * HOUR)).toEqual([...BOTH_FIRING, 'chat reminder', 'pager reminder']);
  });
});

describe('a silence', () => {
  test('holds messages back until it ends', () => {
    const scene = new Scene();
    scene.silence(HOUR);
    expect(scene.stay('critical', HOUR)).toEqual([]);
    expect(scene.stay('critical')).toEqual(BOTH_FIRING);
    expect(scene.timeline.map(({ type }) => type)).toEqual(['fired', 'silenced', 'silence-ended']);
  });

  test.each([
    ['another group', { match: { group: 'audit' } }],
    ['another kind', { kind: 'blind' as const }],
    ['later', { startsAt: Number.MAX_SAFE_INTEGER }],
    ['a time that someone ended', { expiredAt: 0 }],
  ])('for %s mutes nothing', (_, changes) => {
    const scene = new Scene();
    scene.silence(HOUR, changes);
    expect(scene.stay('critical')).toEqual(BOTH_FIRING);
  });

  test('does not keep the resolve from those who were told', () => {
    const scene = new Scene();
    scene.stay('critical');
    scene.silence(DAY);
    expect([...scene.stay('critical', 5 * HOUR), ...scene.stay('ok')]).toEqual(BOTH_RESOLVED);
  });

  test('for planned work breaks and pages, once, when the deadline moves before its end', () => {
    const scene = new Scene();
    scene.silence(DAY, { plannedWork: true });
    expect(scene.stay('warning', HOUR)).toEqual([]);
    expect(scene.stay('warning', HOUR, { headroomMs: 10 * HOUR })).toEqual(BOTH_FIRING);
    expect(scene.stay('warning', HOUR)).toEqual([]);
    expect(scene.open).toMatchObject([{ silenceId: null, pages: true }]);
  });

  test('for planned work is broken by a new loss, but not by an old one', () => {
    const scene = new Scene();
    scene.poll([scene.subscription('lost')], { losses: [scene.loss()] });
    scene.silence(DAY, { plannedWork: true });
    expect(scene.stay('ok', 5 * HOUR)).toEqual([]);
    expect(scene.poll([scene.subscription('lost')], { losses: [scene.loss({ id: 'loss-2' })] })).toEqual(
      BOTH_FIRING,
    );
  });
});
