import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../index';
import { AN_HOUR, gists, stage } from '../testing/paged-watch';
import { stageDefaults } from '../testing/simulated-watch';

const MB = 1e6;
const kindsOf = (alerts) => alerts.map(({ kind }) => kind);

describe('the danger is not called over', () => {
  test.each(['retention.ms', 'records-deleted'])(
    'when a reader at risk commits once and then jumps to the end over a gap (%s)',
    async (cause) => {
      const { watch, orders, billing } = stage({}, { readRate: 0, members: 1, reset: 'latest' });
      await watch.run(55 * MINUTE);
      billing.seek(10);
      await watch.run(30 * SECOND);
      if (cause === 'retention.ms') watch.skip(20 * MINUTE);
      else orders.deleteRecords(0, 6000);
      billing.set({ readRate: 1e6 });
      await watch.run(10 * MINUTE);
      expect(watch.lossesOf('billing')).toMatchObject([
        { certainty: 'possible', ranges: [{ from: 10n, cause }, { cause: 'skipped-by-reset' }] },
      ]);
      expect(gists(watch.messages)).toEqual([
        'billing stalled',
        'billing warning',
        'billing critical',
        'billing lost',
      ]);
    },
  );

  test('when retention is raised under a reader that is still hung', async () => {
    const { watch, orders } = stage({}, { readRate: 0, members: 1 });
    await watch.run(55 * MINUTE);
    orders.set({ retentionMs: DAY });
    await watch.run(MINUTE);
    expect(watch.messages.at(-1)).toMatchObject({
      title: '[default] Mitigated: billing on orders',
      alerts: [{ ending: expect.stringMatching(/is stalled .* at 2026-01-06 00:00:0\d UTC/) }],
    });
    expect(watch.sent.at(-1)).toMatchObject({ channel: 'pager', reason: 'resolved' });
  });
});

describe('an alert does not resolve', () => {
  test('when a reader that is only just too slow is reset to the end', async () => {
    const { watch } = stageDefaults(AN_HOUR, { readRate: 98.5, reset: 'latest' });
    watch.skip(66 * HOUR);
    await watch.run(7 * HOUR);
    expect(watch.cluster.losses).not.toEqual([]);
    expect(watch.lossesOf('billing')[0]!.ranges.map(({ cause }) => cause)).toEqual([
      'retention.ms',
      'skipped-by-reset',
    ]);
    expect(kindsOf(watch.openAlerts)).toEqual(['data-lost']);
  });

  test('when the writers pause with the backlog at 97% of the size limit', async () => {
    const { watch, orders, now } = stageDefaults(
      { writeRate: 0, retentionMs: 'unlimited', retentionBytes: 100 * MB },
      { readRate: 0 },
    );
    orders.write(97_000);
    await watch.run(4 * HOUR);
    expect(now()).toMatchObject({ status: 'critical', limit: 'retention.bytes', estimated: true });
  });

  test('when the sizes that raised it are withheld', async () => {
    const { watch, now } = stageDefaults({ retentionBytes: 1000 * MB }, { readRate: 0 });
    await watch.run(150 * MINUTE);
    watch.tamper((snapshot) => {
      snapshot.topics[0].partitions[0].replicas = [];
      snapshot.problems.push({ kind: 'coverage-gap', input: 'sizes', message: 'denied' });
    });
    await watch.run(5 * MINUTE);
    expect(now()).toMatchObject({ status: 'unknown', sizeLimitChecked: false });
    expect(watch.openAlerts).toContainEqual(
      expect.objectContaining({ kind: 'retention-risk', severity: 'critical' }),
    );
  });
});

test.each([
  ['recovered', { readRate: 100 }, {}],
  ['mitigated', { readRate: 2 }, { retentionMs: DAY }],
])('a reader that resumes after a stall is %s with %o and %o', async (resolution, pace, settings) => {
  const { watch, orders, billing } = stage();
  await watch.run(5 * MINUTE);
  billing.halt(1);
  await watch.run(40 * MINUTE);
  billing.set(pace);
  await watch.run(MINUTE);
  orders.set(settings);
  await watch.run(10 * MINUTE);
  expect(gists(watch.messages)).toEqual(['billing stalled', 'billing warning', `billing ${resolution}`]);
});
