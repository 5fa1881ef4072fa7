import { HOUR } from '@tideline/core';
import { beforeAll, describe, expect, it } from 'vitest';
import { sharedStore } from '../store';
import { call, send, temporaryConfig } from '../testing/in-process';
import { recordStory } from '../testing/story';

const config = temporaryConfig();
const NOW = Date.now();

beforeAll(() => recordStory(config, NOW), 60_000);

describe('series', () => {
  it('keep a past spike at any zoom, with its alert and events', async () => {
    const query = { group: 'just-in-time', topic: 'orders', from: 'now-30d', points: 10 };
    const { points, alertPeriods, events } = await call('getSubscriptionSeries', { query });
    expect(points.length).toBeLessThanOrEqual(12);
    expect(Math.max(...points.map(({ lagSeconds }) => lagSeconds ?? 0))).toBeGreaterThan(10.5 * 3600);
    expect(alertPeriods).toMatchObject([{ severity: 'critical', to: expect.any(String) }]);
    expect(events.map(({ kind }) => kind)).toEqual([
      'members-changed',
      'group-stopped',
      'members-changed',
      'group-resumed',
    ]);
  });

  it("give a topic's total and its partitions, which add up to it", async () => {
    const { points, partitions } = await call('getTopicSeries', { query: { topic: 'orders' } });
    const sizes = partitions.map((one) => one.points.at(-1)!.sizeBytes!);
    expect(sizes[0]! + sizes[1]! + sizes[2]!).toBe(points.at(-1)!.sizeBytes);
    const csv = await (
      await send('getTopicSeries', { query: { topic: 'orders', partition: 1, format: 'csv' } })
    ).text();
    expect(csv).toContain(`${new Date(NOW).toISOString()},${sizes[1]},`);
    expect((await call('getTopicSeries', { query: { topic: 'orders', partitions: '' } })).partitions).toEqual(
      [],
    );
  });

  it('outlive their topic', async () => {
    const query = { topic: 'deleted', from: 'now-1d' };
    expect((await call('getTopicSeries', { query })).points[1]!.sizeBytes).toBeGreaterThan(0);
    expect((await call('listEvents', { query })).events).toMatchObject([{ kind: 'topic-deleted' }]);
  });

  it("report damage to a topic's partitions apart from damage to its total", async () => {
    const hour = Math.floor(NOW / HOUR) * HOUR - 30 * HOUR;
    const damage = async (block: number, at: number) =>
      (await sharedStore()).db.execute(
        `UPDATE "Chunk" SET "data" = ? WHERE "block" = ? AND "hour" = ?
           AND "seriesId" IN (SELECT "id" FROM "Series" WHERE "kind" = 'topic' AND "topic" = 'archive')`,
        [Buffer.from('not a chunk'), block, at],
      );
    const hourFrom = (at: number) => [
      { from: new Date(at).toISOString(), to: new Date(at + HOUR - 1).toISOString() },
    ];
    await damage(-1, hour);
    await damage(0, hour + 3 * HOUR);

    const query = { topic: 'archive', from: 'now-40h' };
    expect(await call('getTopicSeries', { query })).toMatchObject({
      damaged: hourFrom(hour),
      damagedInPartitions: hourFrom(hour + 3 * HOUR),
    });
    const one = await call('getTopicSeries', { query: { ...query, partition: 0 } });
    expect(one.damaged).toEqual(hourFrom(hour + 3 * HOUR));
  });

  it("follow a volume's use", async () => {
    const { broker, path, totalBytes, freeBytes } = (await call('listVolumes')).volumes[0]!;
    const { points } = await call('getVolumeSeries', { query: { broker, path } });
    expect(points.at(-1)!.usedBytes).toBe(totalBytes! - freeBytes!);
  });
});

describe('trends', () => {
  it('set a period against the one before, which is unknown where nothing is stored', async () => {
    const { current, previous, points } = await call('getTrends');
    expect(current).toMatchObject({ alerts: 3, losses: 1 });
    expect(previous).toMatchObject({ daysWithHistory: 0, sizeBytes: null, growthBytes: null });
    expect(points.at(-1)!.sizeBytes).toBe(current.sizeBytes);
    expect(points.reduce((sum, { alerts }) => sum + alerts, 0)).toBe(3);
  });

  it('rank groups, topics and near misses', async () => {
    const { groups } = await call('listGroupTrends', { query: { limit: 1 } });
    expect(groups).toMatchObject([{ group: 'too-late', worstStatus: 'lost' }]);
    expect(groups[0]!.leastHeadroomSeconds).toBeLessThan(3600);
    expect((await call('listTopicTrends', { query: { q: 'ARCH' } })).topics).toMatchObject([
      { topic: 'archive' },
    ]);
    const missed = (await call('listNearMisses')).nearMisses.map(({ group }) => group);
    expect(missed).toContain('just-in-time');
    expect(missed).not.toContain('too-late');
  });
});

describe('alerts and losses', () => {
  it('list alerts, newest first, a page at a time', async () => {
    const first = await call('listAlerts', { query: { limit: 2 } });
    const rest = await call('listAlerts', { query: { cursor: first.nextCursor! } });
    expect([...first.alerts, ...rest.alerts].map(({ group, kind, state }) => [group, kind, state])).toEqual([
      ['stopped', 'retention-risk', 'firing'],
      ['too-late', 'data-lost', 'firing'],
      ['just-in-time', 'retention-risk', 'resolved'],
    ]);
    expect(rest.nextCursor).toBeNull();
  });

  it('list each lost run once, even where a page ends inside an incident', async () => {
    const first = await call('listLosses', { query: { limit: 2 } });
    const rest = await call('listLosses', { query: { limit: 2, cursor: first.nextCursor! } });
    expect(rest.nextCursor).toBeNull();
    const { partitions } = await call('getSubscription', { query: { group: 'too-late', topic: 'orders' } });
    expect([...first.losses, ...rest.losses]).toMatchObject(
      partitions
        .toSorted((a, b) => a.partition - b.partition)
        .map(({ partition, committed, start }) => ({
          partition,
          from: committed,
          to: start,
          cause: 'retention.ms',
        })),
    );
    expect((await call('listLosses', { query: { state: 'closed' } })).losses).toEqual([]);
  });

  it("tell a loss's story in order, from the stop that led to it", async () => {
    const { id } = (await call('listLossIncidents')).incidents[0]!;
    const { loss, alerts, timeline } = await call('getLossIncident', { id });
    const steps = timeline.map(({ type }) => type).filter((type) => type !== 'pending');
    expect([...new Set(steps)]).toEqual(['cluster-event', 'fired', 'cause', 'delivery', 'escalated', 'lost']);
    expect(await call('getAlert', { id: alerts[0]!.id })).toMatchObject({ losses: [loss], timeline });
    expect(await call('getCommitsBeforeLoss', { id })).toContain(`orders,0,${loss.ranges[0]!.from}\n`);
  });

  it('export as one file, with the history around them', async () => {
    const { id, lossIds } = (await call('listAlerts', { query: { kind: 'data-lost' } })).alerts[0]!;
    const file = await call('exportAlert', { id });
    expect(file).toMatchObject({ version: 1, alerts: [{ id }], losses: [{ id: lossIds[0] }] });
    expect(Date.parse(file.history!.from)).toBeLessThan(NOW - 20 * HOUR);
    expect(file.history!.points.at(-1)!.status).toBe('lost');
    expect((await call('exportLossIncident', { id: lossIds[0]! })).timeline).toEqual(file.timeline);
    const saved = (await send('exportAlert', { id })).headers.get('content-disposition');
    expect(saved).toBe(`attachment; filename="tideline-alert-${id}.json"`);
  });
});
