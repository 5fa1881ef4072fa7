import { readFileSync } from 'node:fs';
import {
  DAY,
  DEFAULT_FORECAST_SETTINGS,
  defaultClusterSettings,
  emptyClusterMemory,
  formatBytes,
  formatDuration,
  HOUR,
  MINUTE,
  pollCluster,
  remedyFor,
  summarizeSubscription,
} from '@tideline/core';
import { SimulatedCluster, type TopicSpec } from '@tideline/lab/simulated';
import { expect, it } from 'vitest';

const DOCS = new URL('../../../../docs/', import.meta.url);
const PAGE = readFileSync(new URL('understand/example.md', DOCS), 'utf8').replace(/\s+(> )?/g, ' ');
const MIDNIGHT = Date.UTC(2026, 2, 2);

const clockTime = (at: number) => new Date(at).toISOString().slice(11, 16);

function stage(limits: Partial<TopicSpec> = {}) {
  const source = new SimulatedCluster({ startAt: MIDNIGHT });
  source.addTopic({ name: 'orders', writeRate: 10, segmentMs: 4 * HOUR, retentionMs: 12 * HOUR, ...limits });
  const billing = source.addGroup({ id: 'billing', topics: ['orders'] });
  source.schedule(MIDNIGHT + 5 * HOUR, () => billing.halt(0));
  const memory = emptyClusterMemory();
  const policy = {
    cluster: defaultClusterSettings('prod', ['kafka-1:9092']),
    forecast: DEFAULT_FORECAST_SETTINGS,
    rules: [],
    retirements: [],
    intervalMs: MINUTE,
  };
  async function pollAt(at: number) {
    source.advanceTo(at);
    const cluster = await pollCluster(source, memory, policy, { now: () => at, timeoutMs: MINUTE });
    return { cluster, topic: cluster.topics[0]!, subscription: cluster.subscriptions[0]! };
  }
  return { source, pollAt };
}

it('gives the figures of the worked forecast, in its text and its picture', async () => {
  const { pollAt } = stage();
  await pollAt(MIDNIGHT + 5 * HOUR);
  const context = await pollAt(MIDNIGHT + 15 * HOUR);
  const { earliestLossAt, expectedLossAt, headroomMs } = context.subscription;
  const [deadline, expected] = [clockTime(earliestLossAt!), clockTime(expectedLossAt!)];
  expect(PAGE).toContain(summarizeSubscription(context));
  expect(PAGE).toContain(`The deadline is ${deadline}.`);
  expect(PAGE).toContain(`The expected loss is at ${expected}.`);

  const picture = readFileSync(new URL('images/forecast.svg', DOCS), 'utf8');
  for (const label of [deadline, expected, `${formatDuration(headroomMs!)} left`]) {
    expect(picture).toContain(`>${label}<`);
  }

  const { changes, diskCost } = remedyFor(context, DAY)!;
  expect(PAGE).toContain(`\`retention.ms=${changes[0]!.to}\`, or ${changes[0]!.to / HOUR} hours`);
  expect(PAGE).toContain(`It costs ${formatBytes(diskCost![0]!.extraBytes)} of disk`);
});

it('changes status and loses records when the worked forecast says', async () => {
  const { source, pollAt } = stage();
  const since = new Map<string, string>();
  for (let at = MIDNIGHT + 4 * HOUR; at < MIDNIGHT + 21 * HOUR; at += MINUTE) {
    const { status } = (await pollAt(at)).subscription;
    if (status !== 'ok' && !since.has(status)) since.set(status, clockTime(at));
  }
  const rows = Array.from(PAGE.matchAll(/\| (\d\d:\d\d) \| `(\w+)`/g), ([, time, status]) => [status, time]);
  expect([...since]).toEqual(rows);
  const { from, to } = source.losses[0]!;
  expect(PAGE).toContain(`about ${Math.round(Number(to - from) / 1000)},000 unread records`);
});

it('moves the worked forecast’s deadline for a size limit', async () => {
  const { pollAt } = stage({ retentionBytes: 400e6 });
  for (let hour = 4; hour < 15; hour++) await pollAt(MIDNIGHT + hour * HOUR);
  const { earliestLossAt } = (await pollAt(MIDNIGHT + 15 * HOUR)).subscription;
  expect(PAGE).toContain(`moves the deadline to ${clockTime(earliestLossAt!)}.`);
});
