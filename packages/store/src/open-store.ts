import { SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { AccessStore } from './access/access-store';
import { type AlertStore, alertStore } from './alerts';
import { type Bound, bound } from './database/bound';
import type { Database } from './database/database';
import { DatabaseError } from './database/errors';
import { openDatabase } from './database/open-database';
import { Leases } from './leases/leases';
import { Maintainer } from './maintenance/maintainer';
import { bytesOnDisk } from './maintenance/size-cap';
import { pushPositions, removePushed } from './pushed/changes';
import { polledCluster } from './pushed/check-push';
import { listPushed } from './pushed/positions';
import { loadOpenRaises } from './raises/agent-side';
import { askRelease, markPermanent, requestHold } from './raises/decisions';
import { listHolds, listRaises, readHold, readRaise } from './raises/lists';
import { CHART_READS } from './read/charts';
import { listSubscriptions, listTopics } from './read/current-lists';
import { readClusters, readGroup, readReport, readSubscription, readTopic } from './read/current-state';
import { readTraffic } from './read/evidence';
import { listEvents, listPolls } from './read/logs';
import * as losses from './read/losses';
import { retentionQuestion, stopQuestion } from './read/questions';
import { subscriptionSamples, subscriptionsSeen } from './read/replay';
import { readVolumeShares } from './read/volume-shares';
import { ReviewReads } from './review/review-reads';
import * as sentReports from './review/sent-reports';
import { TrendReads } from './trends/trend-reads';
import type { Lease, MemoryRecord } from './types/writes';
import { PollWriter, readLastPoll } from './write/poll-writer';
import { loadMemory, loadOpenLosses, writeMemory } from './write/records';

const PING_MS = 3 * SECOND;

/** What each cluster's latest poll concluded. */
const CURRENT_READS = {
  clusters: readClusters,
  report: readReport,
  subscriptions: listSubscriptions,
  subscription: readSubscription,
  group: readGroup,
  topics: listTopics,
  topic: readTopic,
  volumeShares: readVolumeShares,
};

const HISTORY_READS = {
  events: listEvents,
  polls: listPolls,
  traffic: readTraffic,
  stopQuestion,
  retentionQuestion,
  subscriptionsSeen,
  subscriptionSamples,
};

/** A lookup by an id that does not exist gives null. A decision that the present state forbids is a `ConflictError`. */
const RAISE_OPERATIONS = {
  list: listRaises,
  raise: readRaise,
  holds: listHolds,
  hold: readHold,
  markPermanent,
  requestHold,
  askRelease,
  loadOpen: loadOpenRaises,
};

const PUSHED_OPERATIONS = {
  cluster: polledCluster,
  list: listPushed,
  push: pushPositions,
  remove: removePushed,
};

/** What an agent needs when it takes a cluster. */
const AGENT_READS = { loadMemory, loadOpenLosses, lastPoll: readLastPoll };

/** Times are epoch milliseconds. A failure of the database is a `DatabaseError`. */
export interface Store extends Bound<typeof AGENT_READS>, Pick<Maintainer, 'maintain' | 'forgetCluster'> {
  db: Database;
  leases: Leases;
  savePoll: PollWriter['save'];
  importHistory: PollWriter['import'];
  rewriteIfBehind: PollWriter['rewriteIfBehind'];
  saveMemory(lease: Lease, records: readonly MemoryRecord[]): Promise<void>;
  current: Bound<typeof CURRENT_READS>;
  charts: Bound<typeof CHART_READS>;
  history: Bound<typeof HISTORY_READS>;
  losses: Bound<typeof losses>;
  raises: Bound<typeof RAISE_OPERATIONS>;
  pushed: Bound<typeof PUSHED_OPERATIONS>;
  trends: TrendReads;
  review: ReviewReads;
  sentReports: Bound<typeof sentReports>;
  alerts: AlertStore;
  access: AccessStore;
  /** On disk, with the free space inside that new rows will reuse. */
  size(): Promise<{ dialect: Database['dialect']; bytes: number }>;
  /** Throws unless the database answers within a few seconds. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** Opens `file:PATH` or `postgresql://…`, creating and migrating the database as needed. */
export async function openStore(url: string): Promise<Store> {
  return storeOn(await openDatabase(url));
}

/** Each store is a holder of leases of its own. */
export function storeOn(db: Database): Store {
  const leases = new Leases(db);
  const writer = new PollWriter(leases);
  const maintainer = new Maintainer(db, leases);
  const trends = new TrendReads(db);
  return {
    db,
    leases,
    ...bound(db, AGENT_READS),
    savePoll: writer.save.bind(writer),
    importHistory: writer.import.bind(writer),
    rewriteIfBehind: writer.rewriteIfBehind.bind(writer),
    saveMemory: (lease, records) => leases.fenced(lease, (tx) => writeMemory(tx, lease, records)),
    maintain: maintainer.maintain.bind(maintainer),
    forgetCluster: maintainer.forgetCluster.bind(maintainer),
    current: bound(db, CURRENT_READS),
    charts: bound(db, CHART_READS),
    history: bound(db, HISTORY_READS),
    losses: bound(db, losses),
    raises: bound(db, RAISE_OPERATIONS),
    pushed: bound(db, PUSHED_OPERATIONS),
    trends,
    review: new ReviewReads(db, trends),
    sentReports: bound(db, sentReports),
    alerts: alertStore(db),
    access: new AccessStore(db),
    size: async () => ({ dialect: db.dialect, bytes: await bytesOnDisk(db) }),
    async ping() {
      if ((await waitAtMost(PING_MS, db.query('SELECT 1 FROM "Cluster" LIMIT 1'))) === null)
        throw new DatabaseError('The database does not answer.');
    },
    close: () => db.close(),
  };
}
