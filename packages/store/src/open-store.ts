import { AccessStore } from './access/access-store';
import { alertStore } from './alerts';
import type { Database } from './database/database';
import { openDatabase } from './database/open-database';
import { ping } from './database/ping';
import { ClusterLeases } from './leases/leases';
import { Maintainer } from './maintenance/maintainer';
import { bytesOnDisk } from './maintenance/size-cap';
import { chartReads } from './read/charts';
import { listSubscriptions, listTopics } from './read/current-lists';
import { readClusters, readGroup, readReport, readSubscription, readTopic } from './read/current-state';
import { readTraffic, readWorstLagAges } from './read/evidence';
import { listEvents, listPolls } from './read/logs';
import { lossReads } from './read/losses';
import { subscriptionSamples, subscriptionsSeen } from './read/replay';
import { trendReads } from './trends/trend-reads';
import type { Store } from './types/store';
import { PollWriter, readLastPoll } from './write/poll-writer';
import { loadMemory, loadOpenLosses, writeMemory } from './write/records';

/** Opens `file:PATH` or `postgresql://…`, creating and migrating the database as needed. */
export async function openStore(url: string): Promise<Store> {
  return storeOn(await openDatabase(url));
}

/** Each store is a holder of leases of its own. */
export function storeOn(db: Database): Store {
  const leases = new ClusterLeases(db);
  const writer = new PollWriter(leases);
  const maintainer = new Maintainer(db, leases);
  return {
    db,
    leases,
    savePoll: (lease, poll) => writer.save(lease, poll),
    importHistory: (lease, polls) => writer.import(lease, polls),
    loadMemory: (cluster) => loadMemory(db, cluster),
    loadOpenLosses: (lease) => loadOpenLosses(db, lease),
    saveMemory: (lease, records) => leases.fenced(lease, (tx) => writeMemory(tx, lease, records)),
    lastPoll: (lease) => readLastPoll(db, lease),
    rewriteIfBehind: (lease, follows, held) => writer.rewriteIfBehind(lease, follows, held),
    maintain: (lease, request) => maintainer.maintain(lease, request),
    forgetCluster: (cluster, attemptMs = 0) => maintainer.forgetCluster(cluster, attemptMs),
    current: {
      clusters: () => readClusters(db),
      report: (cluster, options) => readReport(db, cluster, options?.partitions ?? true),
      subscriptions: (query) => listSubscriptions(db, query),
      subscription: (key) => readSubscription(db, key),
      group: (key) => readGroup(db, key),
      topics: (query) => listTopics(db, query),
      topic: (key) => readTopic(db, key),
    },
    charts: chartReads(db),
    history: {
      events: (query) => listEvents(db, query),
      polls: (query) => listPolls(db, query),
      traffic: (key, range) => readTraffic(db, key, range),
      worstLagAges: (topics, range) => readWorstLagAges(db, topics, range),
      subscriptionsSeen: (range, cluster) => subscriptionsSeen(db, range, cluster),
      subscriptionSamples: (key, range, onDamage) => subscriptionSamples(db, key, range, onDamage),
    },
    losses: lossReads(db),
    trends: trendReads(db),
    alerts: alertStore(db),
    access: new AccessStore(db),
    size: async () => ({ dialect: db.dialect, bytes: await bytesOnDisk(db) }),
    ping: () => ping(db),
    close: () => db.close(),
  };
}
