import { describe, expect, test } from 'vitest';
import type { VolumeAssessment } from '../../model/assessment';
import type { BrokerSnapshot } from '../../model/snapshot';
import { DAY, HOUR, MINUTE } from '../../text/duration';
import { Scene, SLOW_TO_CALL_BLIND } from '../testing/scene';

describe('a blind cluster', () => {
  const down = { error: 'connection refused' };
  const withBrokerDown = (scene: Scene, id: number): string[] => {
    const timings = { retentionCheckIntervalMs: null, cleanerBackoffMs: null, commitRetentionMs: null };
    const broker: BrokerSnapshot = { id, host: 'kafka.example', port: 9092, error: 'no answer', ...timings };
    return scene.poll([], {
      brokers: [broker],
      problems: [{ kind: 'unreachable', input: 'groups', message: 'no list' }],
    });
  };

  test('pages at the third failed poll in a row, and resolves when it is read again', () => {
    const scene = new Scene();
    expect([down, down, {}, down, down].flatMap((poll) => scene.poll([], poll))).toEqual([]);
    expect(scene.poll([], down)).toEqual(['chat firing', 'pager firing']);
    expect(scene.open[0]?.summary).toContain('connection refused');
    expect(scene.poll([])).toEqual(['chat resolved', 'pager resolved']);
  });

  test('a rolling restart wakes nobody, however long it takes', () => {
    const scene = new Scene();
    for (let id = 1; id <= 12; id++)
      expect(scene.repeat(8 * MINUTE, () => withBrokerDown(scene, id))).toEqual([]);
    scene.poll([]);
    expect(scene.saved.size).toBe(0);
  });

  test('one broker that is out of sight for ten minutes pages', () => {
    const scene = new Scene();
    expect(scene.repeat(10 * MINUTE, () => withBrokerDown(scene, 2))).toEqual([]);
    expect(withBrokerDown(scene, 2)).toEqual(['chat firing', 'pager firing']);
    expect(scene.open[0]?.summary).toBe(
      'Tideline has not seen part of cluster prod for 10m: broker 2: no answer',
    );
  });

  test.each([
    ['one forbidden topic warns', 'ok', ['chat firing']],
    ['credentials that see nothing any more page', 'unknown', ['chat firing', 'pager firing']],
  ] as const)('%s', (_, status, sent) => {
    const scene = new Scene();
    const problems = [{ kind: 'forbidden', input: 'topics', message: 'needs Describe' } as const];
    expect(scene.repeat(HOUR, () => scene.poll([scene.subscription(status)], { problems }))).toEqual(sent);
  });

  test('a coverage gap is no alert', () => {
    const scene = new Scene();
    const problems = [{ kind: 'coverage-gap', input: 'sizes', message: 'withheld' } as const];
    expect(scene.repeat(HOUR, () => scene.poll([], { problems }))).toEqual([]);
  });
});

describe('a volume', () => {
  function filling(
    scene: Scene,
    timeToFullMs: number | null,
    changes: Partial<VolumeAssessment> = {},
  ): string[] {
    const volume: VolumeAssessment = {
      broker: 1,
      path: '/data',
      totalBytes: 100 * 2 ** 30,
      freeBytes: 50 * 2 ** 30,
      error: null,
      logBytes: null,
      growthBytesPerSecond: null,
      timeToFullMs,
      outlook: timeToFullMs === null ? 'stable' : 'filling',
      topics: [{ topic: 'clicks', sizeBytes: 40 * 2 ** 30, growthBytesPerSecond: 2 ** 20 }],
      ...changes,
    };
    return scene.repeat(5 * MINUTE, () => scene.poll([], { volumes: [volume] }));
  }

  test('warns at 24 hours, pages at 4, and does not flap at a line', () => {
    const scene = new Scene();
    expect(filling(scene, 25 * HOUR)).toEqual([]);
    expect([23, 25, 23].flatMap((hours) => filling(scene, hours * HOUR))).toEqual(['chat firing']);
    expect(scene.open[0]?.summary).toBe(
      '/data on broker 1 is 50% used, with 50 GiB free, and will be full in 23h, at 2026-03-03 02:31:30 UTC. Behind it: clicks (40 GiB, +3.5 GiB an hour).',
    );
    expect([3.9, 4.1, 3.9].flatMap((hours) => filling(scene, hours * HOUR))).toEqual([
      'chat firing',
      'pager firing',
    ]);
    expect(filling(scene, null, { outlook: 'unknown' })).toEqual([]);
    expect(filling(scene, null, { freeBytes: null })).toEqual([]);
    expect(filling(scene, null)).toEqual(['chat resolved', 'pager resolved']);
  });

  test('is critical at 90% used, and its broker going down does not resolve that', () => {
    const scene = new Scene();
    expect(filling(scene, null, { freeBytes: 10 * 2 ** 30 })).toEqual(['chat firing']);
    expect(scene.poll([])).toEqual([]);
    expect(scene.open).toMatchObject([{ severity: 'critical' }]);
    scene.acknowledgeAll();
    expect([...scene.poll([]), ...scene.poll([])]).toEqual(['chat resolved']);
  });
});

describe('commits', () => {
  const expiring = (scene: Scene, inMs: number) => ({
    commitExpiry: { at: scene.now + inMs, exact: true, retentionMs: 7 * DAY },
  });

  test('warn a day before they expire, and their going is no recovery', () => {
    const scene = new Scene(SLOW_TO_CALL_BLIND);
    expect(scene.stay('ok', HOUR, expiring(scene, 2 * DAY))).toEqual([]);
    expect(scene.stay('ok', HOUR, expiring(scene, 20 * HOUR))).toEqual(['chat firing']);
    expect(scene.stay('unknown', HOUR)).toEqual([]);
    expect(scene.stay('ok', HOUR, { commitsGoneAt: scene.now })).toEqual(['chat firing', 'pager firing']);
    expect(scene.sent.at(-1)?.title).toBe('[prod] Critical: commits of billing on orders are gone');
    expect(scene.stay('ok')).toEqual(['chat resolved', 'pager resolved']);
  });

  test('of a group that had lost data before it was seen are nobody’s news', () => {
    const scene = new Scene();
    expect(scene.stay('lost', HOUR, expiring(scene, HOUR))).toEqual([]);
  });
});
