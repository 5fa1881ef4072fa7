import { publishConfig } from '@tideline/config';
import { DAY, HOUR, MINUTE, sumKnown } from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { sharedStore } from '../store';
import { call, refusal, send, temporaryConfig } from '../testing/in-process';
import { polls } from '../testing/story';

const NOW = Date.parse('2026-03-10T14:20:00Z');
const START = NOW - 7 * DAY - 12 * HOUR;
const RAISED_AT = NOW - 2 * DAY;
const KEPT_BYTES_A_DAY = 5000 * 86_400;
const SMALL_TOPICS = Array.from({ length: 10 }, (_, index) => `small-${index}`);
const MIB = 2 ** 20;

const SHOP = {
  name: 'shop',
  groups: ['late'],
  topics: ['sawtooth', 'kept'],
  clusters: ['*'],
  channels: [],
  labels: {},
};
const config = { ...temporaryConfig(), teams: [SHOP] };

function stage(): SimulatedCluster {
  const cluster = new SimulatedCluster({ startAt: START - 3 * DAY, segments: 'disk', resolutionMs: HOUR });
  cluster.addTopic({ name: 'sawtooth', writeRate: 10, retentionMs: DAY, segmentMs: 20 * HOUR });
  cluster.addTopic({ name: 'kept', writeRate: 5, retentionMs: 'unlimited' });
  const capped = cluster.addTopic({
    name: 'capped',
    writeRate: 5,
    retentionBytes: 200 * MIB,
    segmentMs: HOUR,
  });
  cluster.schedule(RAISED_AT, () => capped.set({ retentionBytes: 400 * MIB }));
  for (const name of SMALL_TOPICS) cluster.addTopic({ name, writeRate: 0.01, retentionMs: 'unlimited' });
  const readRate = (at: number): number => (at > NOW - 4 * DAY && at < NOW - DAY ? 0 : 1000);
  cluster.addGroup({ id: 'late', topics: ['sawtooth'], readRate });
  cluster.addGroup({ id: 'steady', topics: ['kept'] });
  cluster.advanceTo(START);
  return cluster;
}

beforeAll(async () => {
  vi.setSystemTime(NOW);
  publishConfig(config);
  const store = await sharedStore();
  const lease = await store.leases.acquire('default', MINUTE);
  await store.importHistory(lease!, polls(config, stage(), NOW, { intervalMs: HOUR }));
}, 60_000);

const between = (from: number, to = NOW) => ({ from, to });

async function csvColumn(response: Promise<Response>, name: string): Promise<string[]> {
  const [header, ...rows] = (await (await response).text()).trim().split('\r\n');
  const index = header!.split(',').indexOf(name);
  return rows.map((row) => row.split(',')[index]!);
}

describe("a topic's growth", () => {
  it('is the same on Trends, on its own page, on Storage and in their files', async () => {
    const query = between(NOW - 4 * DAY);
    const { topics } = await call('listTopicTrends', { query });
    const stored = (await call('listTopics', { query: { ...query, sort: 'growth' } })).topics;
    for (const row of topics) {
      expect((await call('listTopicTrends', { query: { ...query, topic: row.topic } })).topics).toEqual([
        row,
      ]);
      const { sizeBytes, growthBytesPerDay } = row;
      expect(stored.find(({ topic }) => topic === row.topic)).toMatchObject({ sizeBytes, growthBytesPerDay });
    }
    expect(stored[0]!.topic).toBe('kept');
    expect(stored[0]!.growthBytesPerDay! / KEPT_BYTES_A_DAY).toBeCloseTo(1, 1);
    const file = send('listTopicTrends', { query: { ...query, format: 'csv' } });
    expect(await csvColumn(file, 'growthBytes')).toEqual(
      topics.map(({ growthBytes }) => String(growthBytes)),
    );
    expect((await call('getTrends', { query })).current).toMatchObject({
      growthBytes: sumKnown(topics, (row) => row.growthBytes),
      sizeBytes: sumKnown(topics, (row) => row.sizeBytes),
      topicsWithoutGrowth: 0,
    });
  });

  it('does not depend on where the period cuts the sawtooth', async () => {
    const { points } = await call('getTopicSeries', { query: { topic: 'sawtooth', ...between(NOW - DAY) } });
    const sizes = points.map(({ sizeBytes }) => sizeBytes!);
    const toothBytes = Math.max(...sizes) - Math.min(...sizes);
    for (let hoursAgo = 0; hoursAgo < 20; hoursAgo += 5) {
      const to = NOW - hoursAgo * HOUR;
      const { topics } = await call('listTopicTrends', {
        query: { topic: 'sawtooth', ...between(to - 70 * HOUR, to) },
      });
      expect(Math.abs(topics[0]!.growthBytes!)).toBeLessThan(toothBytes / 10);
    }
  });

  it('says since when it counts where history is shorter than the period, and is unknown over hours', async () => {
    const over = async (period: string) =>
      (await call('listTopicTrends', { query: { topic: 'kept', period } })).topics[0];
    expect(await over('30d')).toMatchObject({ growthSince: expect.any(String), previousGrowthBytes: null });
    expect(await over('2d')).toMatchObject({ growthSince: null, previousGrowthBytes: expect.any(Number) });
    expect(await over('4h')).toMatchObject({ growthBytes: null, growthBytesPerDay: null });
  });
});

describe('the chart of stored data', () => {
  async function sizeAt(topics: string[], at: string): Promise<number | null> {
    const range = between(Date.parse(at) - HOUR + 1, Date.parse(at));
    const series = await Promise.all(
      topics.map((topic) => call('getTopicSeries', { query: { topic, ...range } })),
    );
    return sumKnown(series, ({ points }) => points.at(-1)!.sizeBytes);
  }

  it.each([
    ['all teams', {}, ['sawtooth', 'kept', 'capped', ...SMALL_TOPICS]],
    ['a team', { team: 'shop' }, SHOP.topics],
  ])("holds the topics' own sizes at the time shown, for %s, at any zoom", async (_, team, topics) => {
    const steps: number[] = [];
    for (const zoom of [
      { ...between(NOW - 6 * DAY), points: 7 },
      between(NOW - 6 * DAY),
      between(NOW - 20 * HOUR),
    ]) {
      const { points, stepSeconds, current } = await call('getTrends', { query: { ...zoom, ...team } });
      expect(points[3]!.sizeBytes).toBe(await sizeAt(topics, points[3]!.at));
      expect(points.at(-1)).toMatchObject({ at: new Date(NOW).toISOString(), sizeBytes: current.sizeBytes });
      steps.push(stepSeconds);
    }
    expect(steps).toEqual([86_400, 7200, 600]);
  });
});

describe('a period', () => {
  it('is the same whether it is given by its length or by its ends, but not by both', async () => {
    const byEnds = await call('getTrends', { query: between(NOW - 3 * DAY) });
    expect(await call('getTrends', { query: { period: '3d', to: NOW } })).toEqual(byEnds);
    expect(await refusal(send('getTrends', { query: { period: '3d', from: 'now-1d' } }))).toBe(
      '400 give period or from, not both',
    );
  });

  it('counts a loss in the summary, the chart and the table alike, or in none of them', async () => {
    const { openedAt } = (await call('listLossIncidents')).incidents[0]!;
    const seen = async (query: object): Promise<unknown[]> => {
      const { current, points } = await call('getTrends', { query: { ...query } });
      const { groups } = await call('listGroupTrends', { query: { ...query } });
      const lost = groups.filter(({ worstStatus }) => worstStatus === 'lost');
      return [current.losses, sumKnown(points, (point) => point.losses), lost.length];
    };
    const lostAt = Date.parse(openedAt);
    expect(await seen(between(lostAt - 3 * HOUR, lostAt + HOUR))).toEqual([1, 1, 1]);
    expect(await seen(between(lostAt - 9 * HOUR, lostAt - 2 * HOUR))).toEqual([0, 0, 0]);
    expect(await seen({ team: 'shop' })).toEqual([1, 1, 1]);
    expect(await seen({ team: 'unowned' })).toEqual([0, 0, 0]);
  });

  it('is marked if it was watched only in part, and then gives no group a figure to compare with', async () => {
    const { current, previous } = await call('getTrends');
    expect([current.partial, previous.partial, Math.round(previous.watchedSeconds / 3600)]).toEqual([
      false,
      true,
      12,
    ]);
    const before = async (period: string): Promise<number | null> =>
      (await call('listGroupTrends', { query: { period, q: 'la*' } })).groups[0]!
        .previousLeastHeadroomSeconds;
    expect([await before('7d'), await before('3d')]).toEqual([null, expect.any(Number)]);
  });
});

describe('teams', () => {
  it('add up to the whole, in every total', async () => {
    const totals = async (team = {}) =>
      (await call('getTrends', { query: { ...between(NOW - 5 * DAY), ...team } })).current;
    const [all, shop, unowned] = [
      await totals(),
      await totals({ team: 'shop' }),
      await totals({ team: 'unowned' }),
    ];
    for (const figure of ['sizeBytes', 'growthBytes', 'alerts', 'losses', 'nearMisses'] as const) {
      expect(shop[figure]! + unowned[figure]!).toBe(all[figure]);
    }
    expect(shop.alerts).toBeGreaterThan(0);
    const file = send('listTopicTrends', { query: { team: 'shop', format: 'csv' } });
    expect(await csvColumn(file, 'topic')).toEqual(['kept', 'sawtooth']);
    expect(await refusal(send('getTrends', { query: { team: 'shpo' } }))).toMatch(/^400 .*shpo/);
  });
});

describe('storage', () => {
  it.each([
    ['all teams', {}, 13],
    ['a team', { team: 'shop' }, 2],
  ])(
    'lists every topic on a volume, largest first, and they add up to its logs: %s',
    async (_, team, count) => {
      const { broker, path, logBytes } = (await call('listVolumes', { query: team })).volumes[0]!;
      const { topics } = await call('listVolumeTopics', { query: { broker, path, ...team } });
      expect([topics.length, topics[0]!.topic]).toEqual([count, 'kept']);
      expect(sumKnown(topics, (topic) => topic.sizeBytes)).toBe(logBytes);
    },
  );

  it('refuses a volume that does not exist', async () => {
    const answer = send('listVolumeTopics', { query: { broker: 9, path: '/data' } });
    expect(await refusal(answer)).toMatch(/^404 there is no volume/);
  });

  it('gives the limit of its time with each point of a topic', async () => {
    const limits = async (range: object): Promise<unknown[]> => {
      const { points } = await call('getTopicSeries', { query: { topic: 'capped', ...range } });
      return [...new Set(points.map((point) => point.retentionBytes! * point.partitionCount!))];
    };
    expect(await limits(between(RAISED_AT - DAY, RAISED_AT - HOUR))).toEqual([200 * MIB]);
    expect(await limits(between(RAISED_AT - DAY))).toEqual([200 * MIB, 400 * MIB]);
  });
});
