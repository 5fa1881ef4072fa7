import {
  type ClusterAssessment,
  DAY,
  defaultClusterSettings,
  emptyClusterMemory,
  HOUR,
  MINUTE,
  pollCluster,
} from '@tideline/core';
import { expect, it, vi } from 'vitest';
import { simulatedDemo } from '.';

vi.setConfig({ testTimeout: 180_000 });

/** Every poll's assessment, by cluster. */
async function replay(now: number, days: number): Promise<ClusterAssessment[][]> {
  const { clusters, forecast, rules } = simulatedDemo({ now, days });
  const histories: ClusterAssessment[][] = [];
  for (const { name, source, seedPolls } of clusters) {
    const memory = emptyClusterMemory();
    const policy = {
      cluster: defaultClusterSettings(name, []),
      forecast,
      rules,
      retirements: [],
      once: false,
    };
    const history: ClusterAssessment[] = [];
    for (const { at, intervalMs } of seedPolls) {
      source.advanceTo(at);
      history.push(
        await pollCluster(source, memory, { ...policy, intervalMs }, { now: () => at, timeoutMs: 10_000 }),
      );
    }
    histories.push(history);
  }
  return histories;
}

it.each(['2026-03-08T15:10Z', '2026-03-11T01:55Z'])(
  'ends with the same troubles when it is started at %s',
  async (start) => {
    const [production, analytics] = (await replay(Date.parse(start), 2)).map((history) => history.at(-1)!);
    const troubled = production!.subscriptions.filter(({ status }) => status !== 'ok');
    expect(Object.fromEntries(troubled.map(({ group, status }) => [group, status]))).toEqual({
      'ledger-writer': 'critical',
      'session-analytics': 'warning',
      'orders-migration-test': 'warning',
      'search-indexer': 'recovering',
    });
    const { timeToFullMs } = analytics!.volumes.find(({ broker }) => broker === 2)!;
    expect(timeToFullMs).toBeGreaterThan(4 * HOUR);
    expect(timeToFullMs).toBeLessThan(DAY);
  },
);

it('has a loss, a near miss, an outage and findings in its last month, with fine detail around each danger', async () => {
  const polls = (await replay(Date.parse('2026-03-06T06:50Z'), 27)).flat();
  const statuses = new Set(
    polls.flatMap((poll) => poll.subscriptions.map((one) => `${one.group} ${one.status}`)),
  );
  // The second is what the demo's hold prevents, and this replay has none.
  expect([...statuses].filter((entry) => entry.endsWith('lost'))).toEqual([
    'recommendations lost',
    'invoice-mailer lost',
  ]);
  expect(statuses).toContain('billing-export critical');
  const untilNextPoll = polls
    .slice(0, -1)
    .flatMap(({ sampledAt, subscriptions }, index) =>
      subscriptions.some(({ status }) => status === 'critical' || status === 'lost')
        ? polls[index + 1]!.sampledAt - sampledAt
        : [],
    );
  expect(Math.max(...untilNextPoll)).toBe(10 * MINUTE);
  expect(polls.some(({ error }) => error !== null)).toBe(true);
  const findings = polls.at(-1)!.topics.flatMap((topic) => topic.findings.map(({ kind }) => kind));
  expect(findings).toEqual(
    expect.arrayContaining(['future-timestamps', 'skewed-partitions', 'outlives-retention']),
  );
});
