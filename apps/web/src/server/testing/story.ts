import type { Config } from '@tideline/config';
import {
  DAY,
  defaultClusterSettings,
  emptyClusterMemory,
  evaluateAlerts,
  HOUR,
  MINUTE,
  noteNamedReaders,
  pollCluster,
  type TrackedAlert,
} from '@tideline/core';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { AWKWARD_GROUP_NAMES } from '@tideline/lab/simulated-demo';
import { newId, openStore, type PollRecord, saveAlertBatch } from '@tideline/store';

export const POLL_INTERVAL_MS = 30 * MINUTE;
export const GROUP_NAMES = [...AWKWARD_GROUP_NAMES, '..', 'back\\slash*', 'nul\0'];

/** Three days that end at `now`, with one group of each fate. */
function stage(now: number): SimulatedCluster {
  const cluster = new SimulatedCluster({
    startAt: now - 3 * DAY,
    segments: 'disk',
    resolutionMs: POLL_INTERVAL_MS,
  });
  const hourly = { writeRate: 5, segmentMs: HOUR };
  const idleFor = (fromHoursAgo: number, toHoursAgo: number) => (at: number) =>
    at >= now - fromHoursAgo * HOUR && at < now - toHoursAgo * HOUR ? 0 : 1000;

  cluster.addTopic({ name: 'orders', partitions: 3, retentionMs: 12 * HOUR, ...hourly });
  cluster.addGroup({ id: 'healthy', topics: ['orders'] });
  cluster.addGroup({ id: 'stopped', topics: ['orders'], readRate: idleFor(11.5, -DAY) });
  cluster.addGroup({ id: 'too-late', topics: ['orders'], readRate: idleFor(20, -DAY) });
  cluster.addGroup({ id: 'just-in-time', topics: ['orders'], readRate: idleFor(50, 38.5) });

  const archive = cluster.addTopic({ name: 'archive', retentionMs: 60 * DAY, ...hourly });
  cluster.schedule(now - 5 * HOUR, () => archive.set({ retentionMs: 30 * DAY }));
  for (const id of GROUP_NAMES) cluster.addGroup({ id, topics: ['archive'] });

  cluster.addTopic({ name: 'deleted', ...hourly });
  cluster.schedule(now - 10 * HOUR, () => cluster.deleteTopic('deleted'));
  return cluster;
}

export async function* polls(
  config: Config,
  source: SimulatedCluster,
  now: number,
  { name = 'default', intervalMs = POLL_INTERVAL_MS } = {},
): AsyncGenerator<PollRecord> {
  const memory = emptyClusterMemory();
  const cluster = defaultClusterSettings(name, ['kafka.example:9092']);
  const { forecast, rules, teams } = config;
  const policy = {
    ...config.alerting,
    teams,
    pollIntervalMs: intervalMs,
    remedyBuysMs: DAY,
    publicUrl: null,
  };
  let open: TrackedAlert[] = [];
  for (let at = source.now; at <= now; at += intervalMs) {
    source.advanceTo(at);
    const clock = { now: () => at, timeoutMs: MINUTE };
    const assessment = await pollCluster(
      source,
      memory,
      { cluster, forecast, rules, teams, retirements: [], intervalMs, once: false },
      clock,
    );
    const decisions = { silences: [], acknowledgements: [] };
    const evaluation = evaluateAlerts(assessment, { open, decisions, policy, newId });
    open = evaluation.open;
    noteNamedReaders(memory, evaluation.named);
    yield {
      assessment,
      memory: [],
      intervalMs,
      elapsedMs: 1,
      alsoWrite: (tx) => saveAlertBatch(tx, evaluation.batch),
    };
  }
}

/** Fills the config's database from the simulated cluster, as an agent would have. Nothing is sent. */
export async function recordStory(config: Config, now: number): Promise<void> {
  const store = await openStore(config.databaseUrl);
  const lease = await store.leases.acquire('default', MINUTE);
  if (!lease) throw new Error('the database is in use');
  await store.importHistory(lease, polls(config, stage(now), now));
  await store.alerts.outbox.publishChannels([{ name: 'webhook', type: 'webhook', pager: false }]);
  await store.leases.release(lease);
  await store.close();
}
