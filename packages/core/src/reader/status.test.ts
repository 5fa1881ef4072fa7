import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../index';
import { AN_HOUR } from '../testing/paged-watch';
import { START, stageDefaults } from '../testing/simulated-watch';

const kindsOf = (alerts) => alerts.map(({ kind }) => kind);

test('a stopped group goes from ok to warning, critical and lost, at the default lines', async () => {
  const { watch, billing, now } = stageDefaults({}, {}, { commitRetentionMs: 30 * DAY });
  watch.options.intervalMs = 4 * MINUTE;
  await watch.run(HOUR);
  billing.set({ readRate: 0 });
  const firstAt = new Map<string, number>();
  await watch.run(8 * DAY, ({ sampledAt }) => {
    if (!firstAt.has(now().status)) firstAt.set(now().status, Math.round((sampledAt - START - HOUR) / HOUR));
  });
  expect([...firstAt]).toEqual([
    ['ok', 0],
    ['warning', 96],
    ['critical', 162],
    ['lost', 170],
  ]);
});

test('critical holds until 1.5 times its line, and warning until 1.2 times its own', async () => {
  const { watch, billing, now } = stageDefaults({ retentionMs: 10 * HOUR });
  await watch.run(HOUR);
  billing.set({ readRate: 0 });
  await watch.run(9 * HOUR);
  billing.set({ readRate: 200 });
  const releasedAt = new Map<string, number>();
  await watch.run(7 * HOUR, () => {
    if (!releasedAt.has(now().status)) releasedAt.set(now().status, Math.round(now().bareHeadroomMs! / HOUR));
  });
  expect([...releasedAt]).toEqual([
    ['critical', 1],
    ['warning', 3],
    ['ok', 6],
  ]);
});

test('the first matching rule sets the lines', async () => {
  const { watch, now } = stageDefaults({}, { readRate: 0 });
  const rule = { labels: { team: 'payments' }, runbookUrl: null, pageDormant: false };
  const warning = { durationMs: null, share: 0.95 };
  const critical = { durationMs: 6 * DAY, share: null };
  watch.policy.rules = [
    { ...rule, name: 'other', match: { topic: 'logs-*' }, warning, critical: warning },
    { ...rule, name: 'strict', match: { group: 'bill*' }, warning, critical },
  ];
  watch.skip(12 * HOUR);
  await watch.poll();
  expect(now().status).toBe('warning');
  expect(now().labels).toEqual({ team: 'payments' });
  expect(now().rule).toMatchObject({ name: 'strict', warningMs: 0.95 * 7 * DAY, criticalMs: 6 * DAY });
});

test('an outage is unknown, keeps the alert open, and leaves no trace in the figures', async () => {
  const { watch, now } = stageDefaults({ retentionMs: 10 * HOUR }, { readRate: 0 });
  await watch.run(9 * HOUR);
  watch.cluster.unreachable = true;
  await watch.run(10 * MINUTE);
  expect(now()).toMatchObject({ status: 'unknown', risk: 'unknown', lag: null, headroomMs: null });
  expect(watch.topic('orders').sizeBytes).toBeNull();
  expect(watch.assessment.volumes).toMatchObject([{ outlook: 'unknown', freeBytes: null }]);
  watch.cluster.unreachable = false;
  await watch.run(MINUTE);
  expect(now()).toMatchObject({ status: 'critical', commitsGoneAt: null, writeRecordsPerSecond: 100 });
  expect(new Set(watch.firingsOf('billing').map(({ alertId }) => alertId)).size).toBe(1);
});

test('a warning line near the whole window is released when the group catches up', async () => {
  const { watch, billing } = stageDefaults(AN_HOUR, { readRate: 0 });
  const lines = { warning: { durationMs: null, share: 0.9 }, critical: { durationMs: null, share: 0.2 } };
  watch.policy.rules = [
    { name: 'early', match: {}, ...lines, labels: {}, runbookUrl: null, pageDormant: false },
  ];
  await watch.run(15 * MINUTE);
  billing.set({ readRate: 1e6 });
  await watch.run(2 * MINUTE);
  expect(kindsOf(watch.firings)).toEqual(['retention-risk']);
  expect(watch.openAlerts).toEqual([]);
});

test('a group without lag is ok on a topic that keeps nothing', async () => {
  const { watch, now } = stageDefaults({ writeRate: 0, retentionMs: 0 });
  await watch.run(10 * MINUTE);
  expect(now().status).toBe('ok');
});
