import { type Bound, bound } from '../database/bound';
import type { Database } from '../database/database';
import { acknowledge, acknowledgeMatching, acknowledgeSeen } from './acknowledgements';
import { countAlerts, listAlerts, listFiringNames, readAlertNames, readAlertRecord } from './alert-reads';
import { acknowledgementsOf, countBreaks, loadDecisions, loadOpenAlerts } from './alert-state';
import { listChannels, listDeliveries, readDelivery, requestTest } from './delivery-log';
import { loadLatestMessages } from './latest-messages';
import { OutboxStore } from './outbox';
import { listRetirements, retire, unretire } from './retirements';
import { addSilence, expireSilence, listSilences, readSilence, silencesDuring } from './silences';

export type { AlertFilter, AlertRecord } from './alert-reads';
export { readCoverage } from './coverage';
export type { ChannelHealth } from './delivery-log';
export type { LatestMessage } from './latest-messages';
export type { OutboxStore } from './outbox';
export { idFrom, newId } from './rows';
export { saveAlertBatch } from './save-batch';
export type { NewSilence } from './silences';

const OPERATIONS = {
  list: listAlerts,
  get: readAlertRecord,
  counts: countAlerts,
  firingNames: listFiringNames,
  namesOf: readAlertNames,
  acknowledge,
  acknowledgeMatching,
  acknowledgeSeen,
  acknowledgementsOf,
  silences: listSilences,
  silence: readSilence,
  silencesDuring,
  countBreaks,
  addSilence,
  expireSilence,
  retirements: listRetirements,
  retire,
  unretire,
  deliveries: listDeliveries,
  delivery: readDelivery,
  channels: listChannels,
  requestTest,
  loadOpen: loadOpenAlerts,
  loadLatestMessages,
  loadDecisions,
};

/** A lookup by an id that does not exist gives null. A decision that makes no sense is a `UserError`. */
export type AlertStore = Bound<typeof OPERATIONS> & { readonly outbox: OutboxStore };

export function alertStore(db: Database): AlertStore {
  return { ...bound(db, OPERATIONS), outbox: new OutboxStore(db) };
}
