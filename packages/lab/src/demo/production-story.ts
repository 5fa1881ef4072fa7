import { DAY, HOUR, MINUTE } from '@tideline/core';
import type { SimulatedCluster } from '../simulated/cluster';
import { during, everyDay, midnightBefore } from '../simulated/traffic';
import type { Incident } from './seed-polls';
import { GIB, KEEPS_UP, shopTraffic } from './shop-traffic';

/** Fills a cluster with a shop's topics and groups, and with troubles placed relative to `now`. */
export function stageProduction(cluster: SimulatedCluster, now: number): Incident[] {
  const nearMisses = stageOrders(cluster, now);
  stagePayments(cluster, now);
  const loss = stageClickstream(cluster, now);
  stageInventory(cluster, now);
  const lateRun = stageShipments(cluster, now);
  stageInvoices(cluster, now);
  stageKeptTopics(cluster, now);
  for (const [from, to] of [
    [now - 26 * DAY, now - 26 * DAY + 6 * HOUR],
    [now - 31 * HOUR, now - 30 * HOUR],
  ] as const) {
    cluster.schedule(from, () => Object.assign(cluster, { unreachable: true }));
    cluster.schedule(to, () => Object.assign(cluster, { unreachable: false }));
  }
  return [...nearMisses, loss, lateRun];
}

/** Two near misses of one group, and a dormant group whose commits are about to expire. */
function stageOrders(cluster: SimulatedCluster, now: number): Incident[] {
  const writeRate = shopTraffic(40, now, 1);
  cluster.addTopic({
    name: 'orders',
    partitions: 6,
    replicas: 3,
    skew: 0.1,
    writeRate,
    recordBytes: 900,
    segmentMs: DAY,
  });
  cluster.addGroup({ id: 'order-fulfilment', topics: ['orders'], members: 3 });
  // Segments roll at midnight, so each outage ends three hours before its first unread one may go.
  const outage = (daysAgo: number): [from: number, to: number] => {
    const midnight = midnightBefore(now, daysAgo);
    return [midnight - HOUR, midnight + 7 * DAY - 3 * HOUR];
  };
  cluster.addGroup({
    id: 'billing-export',
    topics: ['orders'],
    readRate: during(...outage(18), 0, during(...outage(52), 0, 200)),
  });
  cluster.schedule(now - 6.2 * DAY, () => {
    cluster.addGroup({ id: 'orders-migration-test', topics: ['orders'], readRate: 0, from: 'latest' });
  });
  return [outage(52), outage(18)].map(([, end]) => ({ from: end - 4 * HOUR, to: end + 6 * HOUR }));
}

/** Retention was cut to a day, and a group has now been stalled for most of one. */
function stagePayments(cluster: SimulatedCluster, now: number): void {
  const payments = cluster.addTopic({
    name: 'payments',
    partitions: 4,
    replicas: 3,
    skew: 0.1,
    writeRate: shopTraffic(25, now, 2),
    recordBytes: 700,
    retentionMs: 3 * DAY,
    segmentMs: 2 * HOUR,
  });
  cluster.schedule(now - 5 * DAY, () => payments.set({ retentionMs: DAY }));
  cluster.addGroup({ id: 'fraud-scoring', topics: ['payments', 'orders'], members: 4, type: 'consumer' });
  const stall = during(now - 22 * HOUR, Number.POSITIVE_INFINITY, 0, KEEPS_UP);
  cluster.addGroup({ id: 'ledger-writer', topics: ['payments'], members: 2, readRate: stall });
}

/** A sale once overran a stopped group. Now another reads too slowly for the size limit. */
function stageClickstream(cluster: SimulatedCluster, now: number): Incident {
  const usual = shopTraffic(300, now, 3);
  const sale = now - 24 * DAY;
  const clickstream = cluster.addTopic({
    name: 'clickstream',
    partitions: 8,
    replicas: 2,
    skew: 0.05,
    writeRate: during(sale, sale + DAY, (at) => 2.5 * usual(at), usual),
    recordBytes: 600,
    retentionBytes: 24 * GIB,
  });
  cluster.schedule(sale + 2 * DAY, () => clickstream.set({ retentionBytes: 40 * GIB }));
  cluster.addGroup({
    id: 'recommendations',
    topics: ['clickstream'],
    readRate: during(sale - 8 * HOUR, sale + DAY, 0, 1500),
  });
  const slow = during(now - 4.8 * DAY, Number.POSITIVE_INFINITY, (at) => 0.65 * usual(at), KEEPS_UP);
  cluster.addGroup({ id: 'session-analytics', topics: ['clickstream'], members: 4, readRate: slow });
  return { from: sale + 6 * HOUR, to: sale + 30 * HOUR };
}

/** A replay of the last two days or so, which outruns deletion. */
function stageInventory(cluster: SimulatedCluster, now: number): void {
  const inventory = cluster.addTopic({
    name: 'inventory-updates',
    partitions: 3,
    replicas: 3,
    writeRate: shopTraffic(60, now, 4),
    recordBytes: 350,
    retentionMs: 3 * DAY,
    segmentMs: 12 * HOUR,
  });
  const indexer = cluster.addGroup({
    id: 'search-indexer',
    topics: ['inventory-updates'],
    members: 3,
    readRate: 240,
  });
  cluster.schedule(now - 150 * MINUTE, () => {
    const { start = 0, end = 0 } = inventory.logs[0] ?? {};
    indexer.seek(Math.round(start + 0.25 * (end - start)));
  });
}

/** A nightly batch on 36 hours of retention, which once ran eight hours late. */
function stageShipments(cluster: SimulatedCluster, now: number): Incident {
  cluster.addTopic({
    name: 'shipments',
    partitions: 3,
    replicas: 3,
    skew: 0.1,
    writeRate: shopTraffic(12, now, 5),
    recordBytes: 500,
    retentionMs: 36 * HOUR,
    segmentMs: 3 * HOUR,
  });
  const lateDay = midnightBefore(now, 38);
  const runsAt = (hour: number): ReturnType<typeof everyDay> => everyDay(hour, HOUR, 1000, 0);
  const readRate = during(lateDay, lateDay + DAY, runsAt(8), runsAt(0));
  cluster.addGroup({ id: 'nightly-reconciliation', topics: ['shipments'], readRate });
  cluster.addGroup({ id: 'customer-notifications', topics: ['shipments', 'orders'], members: 2 });
  return { from: lateDay, to: lateDay + 12 * HOUR };
}

/** A reader was down for twice the topic's retention, and a hold kept its records until it was back. */
function stageInvoices(cluster: SimulatedCluster, now: number): void {
  const limits = { retentionMs: 8 * HOUR, segmentMs: HOUR };
  cluster.addTopic({
    name: 'invoices',
    partitions: 2,
    replicas: 3,
    writeRate: shopTraffic(8, now, 7),
    ...limits,
  });
  cluster.addGroup({
    id: 'invoice-mailer',
    topics: ['invoices'],
    readRate: during(now - 22 * HOUR, now - 6 * HOUR, 0, 60),
  });
}

/** Topics that never delete. */
function stageKeptTopics(cluster: SimulatedCluster, now: number): void {
  const shared = { partitions: 2, replicas: 3, recordBytes: 450 };
  cluster.addTopic({
    ...shared,
    name: 'audit-log',
    writeRate: shopTraffic(20, now, 6),
    retentionMs: 'unlimited',
  });
  cluster.addGroup({ id: 'compliance-archiver', topics: ['audit-log'], commitIntervalMs: 5 * MINUTE });
  cluster.addTopic({ ...shared, name: 'customer-profiles', writeRate: 0.1, deletes: false, compacts: true });
  cluster.addGroup({ id: 'profile-cache', topics: ['customer-profiles'], members: 2, type: 'streams' });
}
