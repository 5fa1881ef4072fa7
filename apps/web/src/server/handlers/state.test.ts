import { DAY, HOUR } from '@tideline/core';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { answerMetrics } from '../metrics';
import { call, refusal, requestTo, send, temporaryConfig } from '../testing/in-process';
import { GROUP_NAMES, POLL_INTERVAL_MS, recordStory } from '../testing/story';

const config = temporaryConfig();
const NOW = Date.now();
const stopped = { group: 'stopped', topic: 'orders' };

beforeAll(() => recordStory(config, NOW), 60_000);

describe('the present state', () => {
  it('is whole in the report', async () => {
    const report = await call('getReport');
    expect(report.sampledAt).toBe(new Date(NOW).toISOString());
    expect(report.clusters).toMatchObject([{ cluster: 'default', error: null, simulated: true }]);
    expect(report.topics.find(({ topic }) => topic === 'orders')!.partitions[2]).toMatchObject({
      partition: 2,
      end: String(5 * 3 * 86_400),
      segmentsSource: 'disk',
    });
    const subscription = report.subscriptions.find(({ group }) => group === 'stopped')!;
    expect(subscription).toMatchObject({
      status: 'critical',
      activity: 'stopped',
      lost: '0',
      limit: 'retention.ms',
    });
    expect(subscription.lagSeconds! / 3600).toBeCloseTo(11.5, 0);
    expect(Date.parse(subscription.partitions[0]!.earliestLossAt!)).toBeLessThan(NOW + 2 * HOUR);
  });

  it('is counted in the overview', async () => {
    expect(await call('getOverview')).toMatchObject({
      verdict: 'attention',
      counts: { lost: 1, critical: 1, warning: 0, unknown: 0, ok: 2 + GROUP_NAMES.length },
      clusters: [{ freshness: 'fresh' }],
      openAlerts: 2,
      openLosses: 1,
    });
    expect(await call('getOverview', { query: { cluster: 'other' } })).toMatchObject({ verdict: 'no-data' });
  });

  it('lists what can still be saved first, and searches, filters and sorts them', async () => {
    const groups = async (query: Record<string, string>): Promise<string[]> =>
      (await call('listSubscriptions', { query })).subscriptions.map(({ group }) => group);
    expect(await groups({ limit: '2' })).toEqual(['stopped', 'too-late']);
    expect(await groups({ q: 'HEALTH' })).toEqual(['healthy']);
    expect(await groups({ match: 'topic=ord*, group=*-late' })).toEqual(['too-late']);
    expect(await groups({ q: '%' })).toEqual(['100% done?a=b&c']);
    expect(await groups({ status: 'critical,warning' })).toEqual(['stopped']);
    expect(await groups({ topic: 'orders', sort: 'group', dir: 'desc', offset: '2' })).toEqual([
      'just-in-time',
      'healthy',
    ]);
    const [row] = (await call('listSubscriptions', { query: stopped })).subscriptions;
    expect(row!.alertId).not.toBeNull();
    expect(row!.sparkline.at(-1)).toBeGreaterThan(0.9);
  });

  it('pages through each subscription once', async () => {
    const seen: string[] = [];
    for (let cursor: string | null = '0'; cursor !== null; ) {
      const query: Record<string, string> = { topic: 'archive', limit: '3', cursor };
      const page = await call('listSubscriptions', { query });
      seen.push(...page.subscriptions.map(({ group }) => group));
      cursor = page.nextCursor;
    }
    expect(seen.sort()).toEqual(GROUP_NAMES.toSorted());
  });

  it('explains one subscription, with a remedy for the time asked', async () => {
    const detail = await call('getSubscription', { query: { ...stopped, buys: '2d' } });
    expect(detail.summary).toContain('stopped');
    expect(detail.remedy).toMatchObject({ buysSeconds: 2 * 86_400, changes: [{ setting: 'retention.ms' }] });
    expect(detail.remedy!.changes[0]!.to).toBeGreaterThan(2 * DAY + 11 * HOUR);
    expect(detail.segmentMaps).toHaveLength(3);
    expect(detail.alerts).toMatchObject([{ kind: 'retention-risk', severity: 'critical' }]);
    const page = await call('listSubscriptionPartitions', { query: { ...stopped, limit: 2 } });
    expect(page).toMatchObject({ total: 3, partitions: detail.partitions.slice(0, 2) });
    const lines = detail.partitions.map(({ partition, committed }) => `orders,${partition},${committed}\n`);
    expect(await call('getCommits', { query: { group: 'stopped' } })).toBe(lines.sort().join(''));
  });

  it('lists open alerts by urgency across pages, and searches alerts and losses', async () => {
    const query = { state: 'open', sort: 'urgency', limit: 1 };
    const first = await call('listAlerts', { query });
    const second = await call('listAlerts', { query: { ...query, cursor: first.nextCursor! } });
    expect([first, second]).toMatchObject([
      { alerts: [{ group: 'stopped' }] },
      { alerts: [{ group: 'too-late' }], nextCursor: null },
    ]);
    expect(await refusal(send('listAlerts', { query: { sort: 'urgency' } }))).toMatch(/^400 .*state=open/);
    expect((await call('listAlerts', { query: { q: 'LATE' } })).alerts).toMatchObject([
      { group: 'too-late' },
    ]);
    expect((await call('listLossIncidents', { query: { q: 'LATE' } })).incidents).toHaveLength(1);
    expect((await call('listLosses', { query: { q: 'healthy' } })).losses).toEqual([]);
  });

  it('dates a loss from when it was found, not from the risk before it', async () => {
    const [alert] = (await call('listAlerts', { query: { group: 'too-late' } })).alerts;
    const [loss] = (await call('listLossIncidents')).incidents;
    expect(alert).toMatchObject({ kind: 'data-lost', changedKindAt: loss!.openedAt });
    expect(Date.parse(alert!.firedAt!)).toBeLessThan(Date.parse(loss!.openedAt));
  });

  it.each(GROUP_NAMES)('finds the group %j', async (group) => {
    const query = { group, topic: 'archive' };
    expect((await call('getSubscription', { query })).subscription.group).toBe(group);
    expect((await call('getGroup', { query: { group } })).group.members).toHaveLength(1);
    expect((await call('getSubscriptionSeries', { query })).points.at(-1)!.status).toBe('ok');
  });

  it('keeps names as text in CSV, with the rows of all pages', async () => {
    const response = await send('listSubscriptions', { query: { format: 'csv', limit: 1 } });
    expect(response.headers.get('content-disposition')).toContain('tideline-subscriptions.csv');
    const text = await response.text();
    expect(text.split('\r\n')).toHaveLength(1 + 4 + GROUP_NAMES.length + 1);
    expect(text).toMatch(/^cluster,group,topic,status,/);
    expect(text).toContain("default,'=SUM(A1:A9),archive,ok");
    expect(text).toContain('default,"two\nlines",archive,ok');
  });

  it('describes topics, and suggests a retention that covers the allowance', async () => {
    const { configHistory, partitions } = await call('getTopic', { query: { topic: 'archive' } });
    expect(configHistory).toMatchObject([{ change: { setting: 'retention.ms', to: String(30 * DAY) } }]);
    expect((await call('listTopicPartitions', { query: { topic: 'archive' } })).partitions).toEqual(
      partitions,
    );
    const { topics } = await call('listTopics', { query: { sort: 'savings', outage: '1d' } });
    expect(topics.map(({ topic }) => topic)).toEqual(['orders', 'archive']);
    // Three days of history are too few for a cut.
    expect(topics[1]!.suggestion).toBeNull();
    expect(topics[1]!.growthBytesPerDay! / (5000 * 86_400)).toBeCloseTo(1, 1);
    expect(topics[0]!.suggestion!.retentionSeconds).toBeGreaterThan(86_400 + topics[0]!.worstLagSeconds! - 1);
    expect((await call('listVolumes')).volumes).toMatchObject([{ broker: 1 }]);
  });

  it('answers what-ifs', async () => {
    const stop = async (to: string): Promise<string> =>
      (await call('whatIfStopped', { query: { group: 'healthy', to } })).verdict;
    expect([await stop('now+1h'), await stop('now+2d')]).toEqual(['safe', 'unsafe']);
    const { groups } = await call('whatIfRetention', { query: { topic: 'orders', retentionMs: '6h' } });
    expect(Object.fromEntries(groups.map(({ group, verdict }) => [group, verdict]))).toMatchObject({
      healthy: 'safe',
      stopped: 'loses-data',
    });
  });

  it('reports on Tideline itself', async () => {
    const status = await call('getStatus');
    expect(status.clusters).toMatchObject([{ topics: 2, partitions: 4, segmentSources: { disk: 2 } }]);
    expect(status.database.sizeBytes).toBeGreaterThan(0);
    expect((await call('listPolls', { query: { limit: 1 } })).polls).toMatchObject([
      { at: new Date(NOW).toISOString() },
    ]);
  });
});

describe('once the agent has stopped polling', () => {
  const later = (): void => void vi.setSystemTime(NOW + 4 * POLL_INTERVAL_MS);
  afterEach(() => vi.useRealTimers());

  it('nothing reads as healthy, and danger stands', async () => {
    later();
    const { clusters, subscriptions } = await call('getReport');
    expect(clusters[0]!.error).toMatch(/^No agent has polled this cluster since/);
    const statuses = subscriptions.flatMap((one) => [one, ...one.partitions]).map(({ status }) => status);
    expect(new Set(statuses)).toEqual(new Set(['lost', 'critical', 'unknown']));
    expect(subscriptions.find(({ group }) => group === 'stopped')!.headroomSeconds).toBe(0);

    const counts = { ok: 0, unknown: 2 + GROUP_NAMES.length };
    expect(await call('getOverview')).toMatchObject({ counts, blindSpots: [{ kind: 'stale' }] });
    expect(await call('listSubscriptions', { query: { status: 'ok' } })).toMatchObject({ total: 0, counts });
    expect(await call('listSubscriptions', { query: { status: 'unknown' } })).toMatchObject({
      total: counts.unknown,
    });
    const detail = await call('getSubscription', { query: { group: 'healthy', topic: 'orders' } });
    expect(detail.summary).toMatch(/^No agent has polled/);
  });

  it('the loss at the present pace keeps its time', async () => {
    const { lossAtPaceAt } = await call('getSubscription', { query: stopped });
    expect(Date.parse(lossAtPaceAt!)).toBeGreaterThan(NOW);
    later();
    expect(await call('getSubscription', { query: stopped })).toMatchObject({ lossAtPaceAt });
  });

  it('metrics say so, and a what-if is refused', async () => {
    later();
    const metrics = await (await answerMetrics(requestTo('/metrics'))).text();
    expect(metrics).toContain('tideline_cluster_up{cluster="default"} 0\n');
    expect(metrics).not.toContain('status="ok"} 1');
    const query = { group: 'healthy', to: 'now+1h' };
    expect(await refusal(send('whatIfStopped', { query }))).toMatch(/^409 No agent has polled/);
  });
});
