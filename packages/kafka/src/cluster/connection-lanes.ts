import type { Address } from '@tideline/core';
import type { ConnectionOptions } from '../wire/kafkajs-seam';
import { ConnectionPool } from './connection-pool';
import { Quota } from './quota';

export type SideLane = 'sizes' | 'settings' | 'remote-searches';

/**
 * A broker serves a connection one request at a time. What can be slow to answer has a side lane of its own,
 * opened when first used, and delays neither the others nor the offsets.
 */
export class ConnectionLanes {
  readonly quota = new Quota();
  readonly main: ConnectionPool;
  readonly side: Readonly<Record<SideLane, ConnectionPool>>;

  constructor(loadOptions: () => Promise<ConnectionOptions>) {
    const lane = (): ConnectionPool => new ConnectionPool(loadOptions, this.quota);
    this.main = lane();
    this.side = { sizes: lane(), settings: lane(), 'remote-searches': lane() };
  }

  /** The main lane is left alone, since it also reaches the bootstrap addresses. */
  setBrokers(brokers: readonly Address[]): void {
    this.quota.setBrokers(brokers);
    for (const pool of Object.values(this.side)) pool.keepOnly(brokers);
  }

  close(): void {
    this.quota.close();
    this.main.close();
    for (const pool of Object.values(this.side)) pool.close();
  }
}
