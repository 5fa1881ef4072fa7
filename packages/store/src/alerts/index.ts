import type {
  Acknowledgement,
  Alert,
  AlertDecisions,
  Delivery,
  Retirement,
  Silence,
  TrackedAlert,
} from '@tideline/core';
import type { Database } from '../database/database';
import type { Page, TimeRange } from '../types/common';
import {
  type AlertCount,
  type AlertFilter,
  type AlertQuery,
  type AlertRecord,
  countAlerts,
  listAlerts,
  readAlert,
  readAlertRecord,
} from './alert-reads';
import {
  acknowledge,
  acknowledgeMatching,
  loadDecisions,
  loadOpenAlerts,
  type MatchingAcknowledgement,
} from './alert-state';
import {
  type ChannelHealth,
  type DeliveryQuery,
  listChannels,
  listDeliveries,
  readDelivery,
  requestTest,
  type TestRequest,
} from './delivery-log';
import { type LatestMessage, loadLatestMessages } from './latest-messages';
import { type OutboxStore, outboxStore } from './outbox';
import { listRetirements, retire, unretire } from './retirements';
import {
  addSilence,
  expireSilence,
  listSilences,
  type NewSilence,
  type SilenceQuery,
  silencesDuring,
} from './silences';

export { newId } from './rows';
export { saveAlertBatch } from './save-batch';
export type {
  AlertCount,
  AlertFilter,
  AlertQuery,
  AlertRecord,
  ChannelHealth,
  DeliveryQuery,
  LatestMessage,
  NewSilence,
  OutboxStore,
};

/** A lookup by an id that does not exist gives null. A decision that makes no sense is a `UserError`. */
export interface AlertStore {
  list(query: AlertQuery): Promise<Page<Alert>>;
  get(id: string): Promise<AlertRecord | null>;
  counts(filter: AlertFilter): Promise<AlertCount[]>;
  acknowledge(request: Omit<Acknowledgement, 'revision'>): Promise<Alert | null>;
  acknowledgeMatching(request: MatchingAcknowledgement): Promise<number>;

  silences(query: SilenceQuery): Promise<Page<Silence>>;
  silencesDuring(range: TimeRange): Promise<Silence[]>;
  addSilence(silence: NewSilence): Promise<Silence>;
  expireSilence(id: string, author: string, at: number): Promise<Silence | null>;

  retirements(): Promise<Retirement[]>;
  retire(retirement: Omit<Retirement, 'id'>): Promise<Retirement>;
  unretire(id: string): Promise<boolean>;

  deliveries(query: DeliveryQuery): Promise<Page<Delivery>>;
  delivery(id: string): Promise<Delivery | null>;
  channels(): Promise<ChannelHealth[]>;
  requestTest(request: TestRequest): Promise<Delivery | null>;

  loadOpen(cluster: string): Promise<TrackedAlert[]>;
  loadLatestMessages(cluster: string): Promise<LatestMessage[]>;
  loadDecisions(now: number): Promise<AlertDecisions>;
  readonly outbox: OutboxStore;
}

export function alertStore(db: Database): AlertStore {
  return {
    list: (query) => listAlerts(db, query),
    get: (id) => readAlertRecord(db, id),
    counts: (filter) => countAlerts(db, filter),
    acknowledge: async (request) =>
      (await acknowledge(db, request)) ? readAlert(db, request.alertId) : null,
    acknowledgeMatching: (request) => db.transaction((tx) => acknowledgeMatching(tx, request)),
    silences: (query) => listSilences(db, query),
    silencesDuring: (range) => silencesDuring(db, range),
    addSilence: (silence) => addSilence(db, silence),
    expireSilence: (id, author, at) => expireSilence(db, id, author, at),
    retirements: () => listRetirements(db),
    retire: (retirement) => retire(db, retirement),
    unretire: (id) => unretire(db, id),
    deliveries: (query) => listDeliveries(db, query),
    delivery: (id) => readDelivery(db, id),
    channels: () => listChannels(db),
    requestTest: (request) => requestTest(db, request),
    loadOpen: (cluster) => loadOpenAlerts(db, cluster),
    loadLatestMessages: (cluster) => loadLatestMessages(db, cluster),
    loadDecisions: (now) => loadDecisions(db, now),
    outbox: outboxStore(db),
  };
}
