import { reportMarkdown } from '@tideline/api/wording';
import { publishConfig } from '@tideline/config';
import { DAY, HOUR, MINUTE, type Team, WEEK } from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import type { PollRecord } from '@tideline/store';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { sharedStore } from '../store';
import { call, refusal, send, temporaryConfig } from '../testing/in-process';
import { polls } from '../testing/story';

const NOW = Date.UTC(2026, 2, 23, 8);
const GIB = 2 ** 30;
const PRICE = 0.1;
const AWKWARD = '=pay|[x](y)<b>\n# z';

function team(name: string, groups: string[], topics: string[]): Team {
  return { name, groups, topics, clusters: ['*'], channels: [], labels: {} };
}

const teams = [
  team('payments', ['billing', '=pay*'], ['orders', 'refunds']),
  team('web', ['clicks', 'late'], ['clicks', 'new']),
  team('idle', ['nobody'], []),
];
const config = { ...temporaryConfig(), teams };

function stage(): SimulatedCluster {
  const cluster = new SimulatedCluster({
    startAt: NOW - 40 * DAY,
    brokers: 2,
    segments: 'disk',
    resolutionMs: HOUR,
    volumeBytes: 200 * GIB,
  });
  const steady = { writeRate: 5, segmentMs: 6 * HOUR, replicas: 2, retentionMs: 14 * DAY };
  const stoppedFor = (from: number, to: number) => (at: number) =>
    at >= NOW - from && at < NOW - to ? 0 : 1e4;
  cluster.addTopic({ name: 'orders', ...steady, partitions: 3, skew: 0.5 });
  cluster.addGroup({ id: 'billing', topics: ['orders'], readRate: stoppedFor(6 * DAY, 5 * DAY) });
  cluster.addTopic({ name: 'refunds', ...steady, retentionMs: DAY });
  cluster.addGroup({ id: AWKWARD, topics: ['orders', 'refunds'] });
  cluster.addTopic({ name: 'clicks', ...steady, retentionMs: 12 * HOUR });
  cluster.addGroup({ id: 'clicks', topics: ['clicks'], readRate: stoppedFor(3 * DAY, 2 * DAY) });
  cluster.addTopic({ name: 'archive', ...steady, retentionMs: 'unlimited' });
  cluster.addTopic({ name: 'prices', ...steady });
  cluster.addGroup({ id: 'shop', topics: ['prices'] });
  cluster.addGroup({ id: 'ticker', topics: ['prices'], commits: 'never' });
  cluster.schedule(NOW - 3 * DAY, () => {
    cluster.addTopic({ name: 'new', ...steady });
    cluster.addGroup({ id: 'late', topics: ['new'] });
  });
  cluster.advanceTo(NOW - 10 * DAY);
  return cluster;
}

async function* priced(all: AsyncIterable<PollRecord>): AsyncGenerator<PollRecord> {
  for await (const poll of all)
    yield { ...poll, assessment: { ...poll.assessment, pricePerGiBMonth: PRICE } };
}

const clock = vi.spyOn(Date, 'now').mockReturnValue(NOW);
afterAll(() => clock.mockRestore());

beforeAll(async () => {
  publishConfig(config);
  const store = await sharedStore();
  const lease = await store.leases.acquire('default', MINUTE);
  await store.importHistory(lease!, priced(polls(config, stage(), NOW, { intervalMs: 2 * HOUR })));
});

function by<Row>(rows: Row[], key: keyof Row): Record<string, Row> {
  return Object.fromEntries(rows.map((row) => [String(row[key]), row]));
}

describe('the outage that readers survive', () => {
  it("is each one's time left on its tightest topic, and what-if agrees on the weekend", async () => {
    const { readers } = await call('listReaderOutages');
    expect(readers.slice(0, 2)).toMatchObject([
      { group: 'clicks', team: 'web', survivesWeekend: 'no' },
      { group: AWKWARD, topic: 'refunds', team: 'payments', survivesWeekend: 'no' },
    ]);
    expect(readers).toHaveLength(5);
    for (const { group, topic, survivesSeconds, survivesWeekend } of readers) {
      const [listed] = (await call('listSubscriptions', { query: { group, topic } })).subscriptions;
      expect(survivesSeconds).toBe(listed!.headroomSeconds);
      const { verdict } = await call('whatIfStopped', { query: { group, to: 'now+62h' } });
      expect(verdict).toBe(survivesWeekend === 'yes' ? 'safe' : 'unsafe');
    }
  });

  it("is a team's weakest reader's, and names who was not checked", async () => {
    const { teams: rows, all, notChecked } = await call('listTeamOutages');
    expect(rows).toMatchObject([
      { team: 'web', readers: 2, failWeekend: 1, weakest: { group: 'clicks' } },
      { team: 'payments', readers: 2, failWeekend: 1, survivesSeconds: 86_400 },
      { team: null, readers: 1, failWeekend: 0 },
      { team: 'idle', readers: 0, survivesSeconds: null },
    ]);
    expect(all).toMatchObject({ readers: 5, failWeekend: 2, unknown: 0 });
    expect(notChecked).toEqual(['ticker on prices (no commits, so not guarded)']);
    expect(await call('listTeamOutages', { query: { team: 'payments' } })).toMatchObject({
      teams: [rows[1]],
      notChecked: [],
    });
  });
});

describe('the retention that a topic needs', () => {
  it('is a cut only where every reader is known and was watched for a week', async () => {
    const { topics } = await call('listTopicReviews');
    expect(topics.map(({ topic, change, withheld }) => [topic, withheld ?? change])).toEqual([
      ['orders', 'cut'],
      ['clicks', 'raise'],
      ['refunds', 'raise'],
      ['archive', 'no-readers'],
      ['prices', 'readers-unknown'],
      ['new', 'too-new'],
    ]);
    expect(topics[0]!.suggestion!.retentionSeconds / 86_400).toBeCloseTo(4, 0);
    expect(topics[0]!.costChangePerMonth).toBeCloseTo((topics[0]!.diskChangeBytes! / GIB) * PRICE, 2);
  });

  it.each(['6h', '2d'])(
    'is the same on Storage, in what-if and in the CSV, for an outage of %s',
    async (outage) => {
      const { topics } = await call('listTopicReviews', { query: { outage } });
      const onStorage = by((await call('listTopics', { query: { outage } })).topics, 'topic');
      const csv = await (await send('listTopicReviews', { query: { outage, format: 'csv' } })).text();
      for (const {
        topic,
        suggestion,
        worstLagSeconds,
        evidenceDays,
        diskBytes,
        diskChangeBytes,
        sizeLimitBinds,
        change,
      } of topics) {
        expect(onStorage[topic]).toMatchObject({ suggestion, worstLagSeconds, evidenceDays, diskBytes });
        expect(onStorage[topic]).toMatchObject({ change, diskChangeBytes, sizeLimitBinds });
        if (change !== 'cut') continue;
        const retentionMs = suggestion!.retentionSeconds * 1000;
        const whatIf = await call('whatIfRetention', { query: { topic, retentionMs } });
        expect(whatIf).toMatchObject({ bytesSaved: -diskChangeBytes!, command: suggestion!.command });
        expect(whatIf.verdict).not.toBe('loses-data');
        expect(csv).toContain(`,${diskChangeBytes},`);
      }
    },
  );
});

describe('storage', () => {
  it("by team adds up the team's topics, and its growth is that of Trends", async () => {
    const { teams: rows, all } = await call('listTeamStorage');
    for (const row of rows) {
      const query = { team: row.team ?? 'unowned' };
      const { topics } = await call('listTopicReviews', { query });
      expect(row.diskBytes).toBe(
        topics.length === 0 ? null : topics.reduce((sum, one) => sum + one.diskBytes!, 0),
      );
      expect(row.costPerMonth ?? 0).toBeCloseTo(topics.reduce((sum, one) => sum + one.costPerMonth!, 0));
      expect((await call('listTeamStorage', { query })).teams).toEqual([row]);
    }
    const trends = await call('getTrends', { query: { from: NOW - WEEK, to: NOW } });
    expect(all.growthBytes).toBe(trends.current.growthBytes);
    expect(all.growthBytes).toBe(rows.reduce((sum, row) => sum + row.growthBytes!, 0));
  });

  it('fills on the day that the topic without a limit makes it', async () => {
    const [cluster] = (await call('listClusterOutlooks')).clusters;
    const bytesPerDay = 5 * 1000 * 86_400;
    expect(cluster).toMatchObject({ outlook: 'filling', unknownVolumes: 0 });
    // A second topic has grown as fast for the last few days.
    expect(cluster!.bytesPerDay! / bytesPerDay).toBeGreaterThan(0.95);
    expect(cluster!.bytesPerDay! / bytesPerDay).toBeLessThan(1.5);
    const days = (Date.parse(cluster!.fullAt!) - NOW) / DAY;
    expect(days / (cluster!.volume!.freeBytes! / cluster!.bytesPerDay!)).toBeCloseTo(1, 1);
  });
});

describe('the weekly report', () => {
  it.each<Record<string, string>>([{}, { team: 'web' }, { team: 'payments' }])(
    'has the figures of the review and of Trends, for %o',
    async (query) => {
      const report = await call('getWeeklyReport', { query });
      const { current } = await call('getTrends', { query: { ...query, from: report.from, to: report.to } });
      expect(report).toMatchObject({
        losses: { opened: current.losses },
        nearMisses: { total: current.nearMisses },
        outages: (await call('listTeamOutages', { query })).all,
        weakestReaders: { items: (await call('listReaderOutages', { query })).readers },
        storage: { ...(await call('listTeamStorage', { query })).all, growthBytes: current.growthBytes },
        savings: { items: (await call('listTopicReviews', { query: { ...query, change: 'cut' } })).topics },
        clusters: (await call('listClusterOutlooks')).clusters,
      });
      expect(report.losses.items.map(({ group }) => group)).toEqual(
        query.team === 'payments' ? [] : ['clicks'],
      );
    },
  );

  it('keeps a name as text in Markdown', async () => {
    const markdown = reportMarkdown(await call('getWeeklyReport', { query: { team: 'payments' } }));
    expect(markdown).toContain(String.raw`| =pay\|\[x\](y)\<b\>\\n# z on refunds | 1d | no |`);
  });

  it('is kept as it was sent, and an unknown one or an unknown team is refused', async () => {
    const report = await call('getWeeklyReport');
    await (await sharedStore()).sentReports.keep('monday', JSON.stringify(report), NOW);
    expect(await call('getSentReport', { id: 'monday' })).toEqual(report);
    expect(await refusal(send('getSentReport', { id: 'x' }))).toBe('404 there is no report "x"');
    expect(await refusal(send('getWeeklyReport', { query: { team: 'x' } }))).toContain(
      '400 there is no team "x"',
    );
  });

  it('calls nothing safe, and suggests nothing, once no agent polls', async () => {
    clock.mockReturnValue(NOW + DAY);
    const report = await call('getWeeklyReport').finally(() => clock.mockReturnValue(NOW));
    expect(report).toMatchObject({
      outages: { readers: 5, unknown: 5, survivesSeconds: null },
      savings: { total: 0 },
      storage: { withheld: [{ reason: 'not-polled', topics: 6 }] },
      clusters: [{ outlook: 'unknown', fullAt: null }],
    });
    expect(report.notChecked).toEqual(
      expect.arrayContaining([
        'default, which no agent has polled lately',
        'about 22h in which default was not watched',
      ]),
    );
  });
});
