import type { Address } from '@tideline/core';
import { DescribeConfigs, DescribeLogDirs } from '../messages';
import type { Api } from '../wire/api';
import type { ConnectionOptions } from '../wire/kafkajs-seam';
import { ConnectionPool } from './connection-pool';

const SLOW_APIS: readonly Api[] = [DescribeLogDirs, DescribeConfigs];

/**
 * A broker serves a connection one request at a time. Sizes and settings are slow to answer, so each has a
 * side lane of its own, and delays neither the other nor the offsets.
 */
export class ConnectionLanes {
  readonly main: ConnectionPool;
  private readonly sideLanes: ReadonlyMap<number, ConnectionPool>;

  constructor(loadOptions: () => Promise<ConnectionOptions>) {
    this.main = new ConnectionPool(loadOptions);
    this.sideLanes = new Map(SLOW_APIS.map((api) => [api.key, new ConnectionPool(loadOptions)]));
  }

  poolFor(api: Api): ConnectionPool {
    return this.sideLanes.get(api.key) ?? this.main;
  }

  /** The main lane is left alone, since it also reaches the bootstrap addresses. */
  keepSideLanesTo(brokers: readonly Address[]): void {
    for (const pool of this.sideLanes.values()) pool.keepOnly(brokers);
  }

  close(): void {
    this.main.close();
    for (const pool of this.sideLanes.values()) pool.close();
  }
}
