import { type ClusterSettings, HOUR } from '@tideline/core';
import { type BrokerPlan, type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type CountingProxy, type Rewrite, startCountingProxy } from '../testing/counting-proxy';
import { eventHubs, REDPANDA, withTopicSetting } from '../testing/services';
import { type Watcher, Watchers } from '../testing/watcher';

describe.each([
  { version: '3.9.1', gaps: [], largest: 'found' },
  { version: '2.8.2', gaps: ['volumes'], largest: 'unsupported' },
] as const)('Kafka $version', ({ version, gaps, largest }) => {
  let kafka: LabKafka;
  let relay: CountingProxy;
  const watchers = new Watchers();
  const writtenAt = Date.now() - 9 * HOUR;

  beforeAll(async () => {
    const advertise = async ({ ports }: BrokerPlan): Promise<string> => {
      relay = await startCountingProxy(ports.RELAYED!);
      return relay.address;
    };
    kafka = await startKafka({ version, listeners: { RELAYED: { protocol: 'PLAINTEXT', advertise } } });
    await kafka.stage.createTopic('orders', {
      partitions: 2,
      config: { 'retention.ms': 10 * HOUR, 'segment.bytes': 4096 },
    });
    await kafka.stage.produce('orders', { count: 200, timestamp: writtenAt });
    await kafka.stage.commit('stopped', 'orders', 50);
    await kafka.stage.startConsumer({ group: 'live', topics: ['orders'] });
  });

  afterAll(async () => {
    await watchers.close();
    await relay?.close();
    await kafka?.stop();
  });

  it('is read whole, and what it cannot tell is a gap', async () => {
    const watcher = await watchers.watch(kafka.settings()).poll();
    expect(watcher.subscription('stopped', 'orders')).toMatchObject({
      status: 'critical',
      lag: 150n,
      limit: 'retention.ms',
    });
    expect(watcher.group('live')).toMatchObject({
      state: 'Stable',
      members: [{ assignment: [{ topic: 'orders', partitions: [0, 1] }] }],
    });
    expect(watcher.topic('orders').partitions[0]?.replicas[0]?.sizeBytes).toBeGreaterThan(20_000);
    expect(watcher.snapshot.problems).toMatchObject(gaps.map((input) => ({ kind: 'coverage-gap', input })));
    const query = { topic: 'orders', partition: 0, timestamp: 'largest' as const };
    expect(await watcher.source.findOffsets([query], 30_000)).toMatchObject([{ kind: largest }]);
  });

  it('lists over the wire the segments that are on disk', async () => {
    const bases = async (logDirs: string[]): Promise<unknown[]> => {
      const { partitions } = (await watchers.watch({ ...kafka.settings(), logDirs }).poll()).topic('orders');
      expect(partitions[0]?.segments?.source).toBe(logDirs.length > 0 ? 'disk' : 'wire');
      expect(partitions[0]?.segments?.count).toBeGreaterThan(4);
      return partitions.map(({ segments }) => segments?.list?.map(({ baseOffset }) => baseOffset));
    };
    expect(await bases([])).toEqual(await bases(kafka.logDirs));
  });

  it('confirms a deleted topic and a deleted group', async () => {
    await kafka.stage.createTopic('brief');
    await kafka.stage.commit('brief', 'orders', 1);
    const watcher = await watchers.watch(kafka.settings()).poll();
    await Promise.all([kafka.stage.deleteTopic('brief'), kafka.stage.deleteGroup('brief')]);
    await waitFor('the deletion', async () =>
      (await watcher.poll()).snapshot.deletedTopics.includes('brief'),
    );
    expect(watcher.snapshot.groups.map(({ id }) => id)).toEqual(['live', 'stopped']);
    expect(watcher.snapshot.groupListComplete).toBe(true);
  });

  describe('behind a relay that answers as', () => {
    function through(rewrites: Rewrite[], changes: Partial<ClusterSettings> = {}): Promise<Watcher> {
      relay.rewrites = rewrites;
      return watchers.watch({ ...kafka.settings(), brokers: [relay.address], ...changes }).poll();
    }
    const messagesOf = ({ snapshot }: Watcher): string =>
      snapshot.problems.map(({ message }) => message).join('\n');

    it('Redpanda, has estimated segments, and its bucket is neither a volume nor a replica', async () => {
      const watcher = await through(REDPANDA);
      expect(watcher.topic('orders').partitions).toMatchObject(
        Array(2).fill({ segments: null, replicas: [{ broker: 1 }] }),
      );
      expect(watcher.snapshot.volumes.map(({ path }) => path)).toEqual(kafka.logDirs);
      expect(watcher.subscription('stopped', 'orders').status).toBe('critical');
    });

    it.each([
      ['Redpanda', 'redpanda.storage.mode', 'tiered'],
      ['Confluent', 'confluent.tier.enable', 'true'],
    ])('%s, is tiered by %s', async (_, name, value) => {
      expect((await through([withTopicSetting(name, value)])).topic('orders').config?.tiered).toBe(true);
    });

    it('Event Hubs, has time deadlines for named groups, and says what is not checked', async () => {
      const watcher = await through(eventHubs(['live']), { namedGroups: ['stopped', 'misspelt'] });
      expect(watcher.subscription('stopped', 'orders')).toMatchObject({
        status: 'critical',
        lag: 150n,
        limit: 'retention.ms',
      });
      expect(watcher.snapshot.groups.map(({ id }) => id)).toEqual(['live', 'stopped']);
      expect(watcher.snapshot.problems.filter(({ kind }) => kind !== 'coverage-gap')).toEqual([]);
      expect(messagesOf(watcher)).toContain('only time limits are checked');
      expect(messagesOf(watcher)).toContain('No commits were found for group "misspelt"');
    });

    it('Event Hubs, finds a named group that ran between two polls, and keeps one that stops', async () => {
      const running = ['stopped'];
      const watcher = await through(eventHubs(running), { namedGroups: ['nightly'] });
      running.pop();
      await kafka.stage.commit('nightly', 'orders', 7);
      expect((await watcher.poll()).snapshot.groups.map(({ id }) => id)).toEqual(['nightly', 'stopped']);
    });

    it('Event Hubs, takes only the size limit from assumedRetention', async () => {
      const assumedRetention = [{ topic: '*', retentionMs: HOUR, retentionBytes: 5000 }];
      const { config } = (await through(eventHubs([]), { assumedRetention })).topic('orders');
      expect(config).toMatchObject({ retentionMs: 10 * HOUR, retentionBytes: 5000 });
    });
  });
});
