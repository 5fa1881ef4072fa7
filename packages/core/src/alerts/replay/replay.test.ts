import { expect, test } from 'vitest';
import { DEFAULT_FORECAST_SETTINGS, DEFAULT_RULE } from '../../model/settings';
import { DAY, HOUR } from '../../text/duration';
import { Scene } from '../testing/scene';
import { replayAlerts } from './replay';
import { StatusTrack } from './status-track';

test('a silence is held against a slow reader’s deadline of that time, not the one it had when it fell behind', () => {
  const scene = new Scene({ channels: [{ name: 'pager', type: 'pagerduty', pager: true }] });
  const track = new StatusTrack(DEFAULT_RULE, DEFAULT_FORECAST_SETTINGS);
  const until = scene.now + 2 * DAY;
  for (let at = scene.now; at <= until; at += HOUR) {
    const timeLeft = { headroomMs: 10 * HOUR, bareHeadroomMs: 10 * HOUR, retentionUsed: 0.6, windowMs: DAY };
    const lag = { lag: 1000, lagAgeMs: 14 * HOUR, waitMs: null, patienceMs: null };
    track.add({ at, status: 'warning', activity: 'keeping-up', ...timeLeft, ...lag });
  }
  const names = { group: 'billing', topic: 'orders' };
  const past = { ...names, rule: DEFAULT_RULE, labels: {}, dormant: false, losses: [], endedAt: null };
  const pagesUnder = (lastsMs: number): number => {
    const startsAt = until - DAY;
    scene.silence(lastsMs, { plannedWork: true, startsAt, endsAt: startsAt + lastsMs });
    return replayAlerts({
      cluster: 'prod',
      subscriptions: [{ ...past, changes: track.changes }],
      silences: scene.silences.slice(-1),
      policy: scene.policy,
      until,
    }).notifications.length;
  };
  expect([pagesUnder(HOUR), pagesUnder(12 * HOUR)]).toEqual([0, 1]);
});

test('a raise under a stalled reader ends its alert as mitigated', () => {
  const { now, policy } = new Scene();
  const debt = { waitMs: HOUR, patienceMs: 0, ageMs: HOUR };
  const changes = [
    { at: now, status: 'critical', headroomMs: HOUR, criticalMs: 2 * HOUR, debt },
    { at: now + HOUR / 2, status: 'ok', headroomMs: 7 * DAY, criticalMs: 6 * HOUR, debt },
  ] as const;
  const names = { group: 'billing', topic: 'orders' };
  const past = { ...names, rule: DEFAULT_RULE, labels: {}, dormant: false, losses: [], endedAt: null };
  const subscriptions = [{ ...past, changes }];
  const { alerts } = replayAlerts({
    cluster: 'prod',
    subscriptions,
    silences: [],
    policy,
    until: now + HOUR,
  });
  expect(alerts).toMatchObject([
    { kind: 'retention-risk', resolution: 'mitigated', resolvedAt: now + HOUR / 2 },
  ]);
});
