import type { Team } from '@tideline/core';

const USUAL = { clusters: ['*'], channels: [], labels: {} };

/** For both demos. A few readers and topics are left unowned, as they are in every company. */
export const DEMO_TEAMS: Team[] = [
  {
    ...USUAL,
    name: 'payments',
    groups: ['billing-*', 'fraud-*', 'ledger-*', 'invoice-*'],
    topics: ['payments', 'invoices'],
  },
  {
    ...USUAL,
    name: 'fulfilment',
    groups: ['order-*', 'customer-*', 'nightly-reconciliation'],
    topics: ['orders', 'shipments', 'inventory-*'],
  },
  {
    ...USUAL,
    name: 'data',
    groups: ['session-*', 'recommendations', 'flink-*', '*-loader'],
    topics: ['clickstream', 'device-*', 'search-queries'],
  },
];
