import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../index';
import { stageDefaults } from '../testing/simulated-watch';

describe.each(['withheld', 'disk'] as const)('with segments %s', (segments) => {
  test('a replay that outruns deletion is recovering, and never alerts', async () => {
    const { watch, billing, now } = stageDefaults({}, { readRate: 5000 }, { segments });
    watch.skip(10 * DAY);
    await watch.run(10 * MINUTE);
    billing.seek('earliest');
    const statuses = new Set<string>();
    await watch.run(5 * HOUR, () => statuses.add(now().status));
    expect([...statuses]).toEqual(['unknown', 'recovering', 'ok']);
    expect(watch.firings).toEqual([]);
    expect(watch.events.map(({ kind }) => kind)).toEqual(['commit-rewound']);
  });

  test('shrinking lag is critical when the commit will not leave the oldest segment in time', async () => {
    const { watch, billing, now } = stageDefaults({}, { readRate: 0, members: 1 }, { segments });
    watch.skip(7 * DAY + 2 * HOUR);
    billing.set({ readRate: 120 });
    await watch.run(6 * MINUTE);
    expect(now()).toMatchObject({ status: 'critical', activity: 'keeping-up' });
    expect(now().neededRecordsPerSecond).toBeGreaterThan(300);
    await watch.run(2 * HOUR);
    expect(watch.cluster.losses).not.toEqual([]);
  });
});
