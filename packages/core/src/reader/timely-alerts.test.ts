import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../index';
import { AN_HOUR } from '../testing/paged-watch';
import { stageDefaults } from '../testing/simulated-watch';

const kindsOf = (alerts) => alerts.map(({ kind }) => kind);

describe('an alert comes before the loss', () => {
  test('when a consumer hangs just after a good run, on a one-minute window', async () => {
    const topic = { retentionMs: MINUTE, segmentMs: 5 * SECOND };
    const cluster = { retentionCheckIntervalMs: SECOND, resolutionMs: SECOND };
    const { watch, billing } = stageDefaults(
      topic,
      { readRate: 0, members: 1, commitIntervalMs: SECOND },
      cluster,
      SECOND,
    );
    watch.skip(10 * SECOND);
    billing.set({ readRate: 200 });
    await watch.run(20 * SECOND);
    billing.set({ readRate: 0 });
    await watch.run(80 * SECOND);
    // The loss is possible at first, and certain once the next commit has failed to come.
    expect(watch.firings.map(({ severity }) => severity)).toEqual(['warning', 'critical', 'lost', 'lost']);
    expect(watch.lossesOf('billing')).toMatchObject([{ certainty: 'certain' }]);
  });

  test.each([1, 2, 3, 4, 5, 6])(
    'when a stuck member is first seen with under three minutes left (seed %s)',
    async (seed) => {
      const { watch } = stageDefaults(
        { retentionMs: HOUR, segmentMs: 20 * SECOND },
        { readRate: 0, members: 1 },
        { seed },
      );
      watch.skip(HOUR - 160 * SECOND);
      await watch.run(10 * MINUTE);
      expect(watch.firings[0]).toMatchObject({ kind: 'retention-risk', severity: 'critical' });
      expect(watch.firings[0]!.at).toBeLessThan(watch.cluster.losses[0]!.at);
    },
  );

  test('or at least a warning that the group cannot be assessed', async () => {
    const { watch } = stageDefaults(AN_HOUR, { readRate: 0 });
    watch.cluster.findOffsets = async (queries) => queries.map(() => ({ kind: 'none' }));
    await watch.run(15 * MINUTE);
    expect(kindsOf(watch.firings)).toEqual(['blind']);
  });
});

test('withheld settings raise no alert on a topic that nobody reads', async () => {
  const { watch } = stageDefaults();
  watch.cluster.addTopic({ name: 'secret' });
  watch.tamper((snapshot) => {
    Object.assign(snapshot.topics[1], { config: null, configError: 'denied' });
    snapshot.problems.push({ kind: 'coverage-gap', input: 'topic-config', message: 'denied' });
  });
  await watch.run(15 * MINUTE);
  expect(watch.openAlerts).toEqual([]);
});
