import { type Address, formatAddress, formatDuration } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import * as messages from '../messages';
import type { Api } from '../wire/api';
import { BrokerConnection } from '../wire/broker-connection';
import type { ConnectionOptions } from '../wire/kafkajs-seam';
import { messageOf, WireError } from '../wire/wire-error';
import { Failure } from './failure';
import { HELD_BACK, type Quota } from './quota';
import type { TimeLimit } from './time-limit';

/** All that a watched cluster is ever sent, but for holds. FindCoordinator is not here: it can create a topic. */
export const READ_ONLY_APIS: ReadonlySet<Api> = new Set([
  messages.Metadata,
  messages.ListOffsets,
  messages.ListSegmentOffsets,
  messages.ListGroups,
  messages.DescribeGroups,
  messages.ConsumerGroupDescribe,
  messages.ShareGroupDescribe,
  messages.StreamsGroupDescribe,
  messages.OffsetFetch,
  messages.SingleOffsetFetch,
  messages.DescribeShareGroupOffsets,
  messages.DescribeConfigs,
  messages.DescribeLogDirs,
]);

const CONNECT_TIMEOUT_MS = 15_000;

interface Slot {
  connection: BrokerConnection | null;
  opening: Promise<BrokerConnection | Failure> | null;
  timedOut: boolean;
}

/** One connection per address, opened on demand and again after any failure. */
export class ConnectionPool {
  private readonly slots = new Map<string, Slot>();
  private closed = false;

  /** `loadOptions` runs for each new connection, so that replaced certificates and tokens are picked up. */
  constructor(
    private readonly loadOptions: () => Promise<ConnectionOptions>,
    private readonly quota: Quota,
  ) {}

  /** Whether the last word from this address was silence, which makes it not worth a long wait. */
  timedOut(address: Address): boolean {
    return this.slot(address).timedOut;
  }

  /** The version of a request that the open connection would use. */
  versionOf(address: Address, api: Api): number | null {
    return this.slot(address).connection?.versionOf(api) ?? null;
  }

  /** An attempt outlives `waitMs`, so that a slow handshake is ready for the next read. */
  async connect(address: Address, waitMs: number): Promise<BrokerConnection | Failure> {
    const slot = this.slot(address);
    if (!slot.opening && slot.connection?.isOpen) return slot.connection;
    slot.opening ??= this.open(address, slot).finally(() => {
      slot.opening = null;
    });
    const outcome = await waitAtMost(waitMs, slot.opening);
    slot.timedOut ||= outcome === null;
    return outcome ?? new Failure('connect', `no answer within ${formatDuration(waitMs)}`);
  }

  async send<Request, Response>(
    address: Address,
    api: Api<Request, Response>,
    request: NoInfer<Request>,
    limit: TimeLimit,
  ): Promise<Response | Failure> {
    if (!READ_ONLY_APIS.has(api)) throw new Error(`${api.name} is not a read-only request`);
    const slot = this.slot(address);
    // Brokers close idle connections and expired sessions, so a used connection earns a second try.
    for (let mayRetry = slot.opening === null && slot.connection?.isOpen; ; mayRetry = false) {
      const connection = await this.whenFree(address, limit);
      if (connection instanceof Failure) return connection;
      try {
        return await connection.send(api, request, limit.remainingMs);
      } catch (error) {
        if (!(error instanceof WireError)) throw error;
        if (error.kind === 'timeout' && this.quota.explainsSilence(address)) return HELD_BACK;
        slot.timedOut ||= error.kind === 'timeout';
        if (error.kind === 'unsupported') return new Failure('unsupported', error.reason);
        if (!mayRetry || (error.kind !== 'closed' && error.kind !== 'sasl')) {
          return new Failure('request', error.reason);
        }
      }
    }
  }

  /** Closes the connections to brokers that have left the cluster or moved. */
  keepOnly(addresses: readonly Address[]): void {
    const kept = new Set(addresses.map(formatAddress));
    for (const [key, slot] of this.slots) {
      if (kept.has(key)) continue;
      slot.connection?.close();
      this.slots.delete(key);
    }
  }

  close(): void {
    this.closed = true;
    this.keepOnly([]);
  }

  /** Another lane may be told to pause while this one connects. */
  private async whenFree(address: Address, limit: TimeLimit): Promise<BrokerConnection | Failure> {
    for (;;) {
      if (!(await this.quota.waitOut(address, limit))) return HELD_BACK;
      const connection = await this.connect(address, limit.remainingMs);
      const failed = connection instanceof Failure;
      const late = failed ? this.timedOut(address) : limit.remainingMs === 0;
      if (late && this.quota.explainsSilence(address)) return HELD_BACK;
      if (failed) return connection;
      if (late) return new Failure('request', 'the poll ran out of time');
      if (!this.quota.isPaused(address)) return connection;
    }
  }

  private slot(address: Address): Slot {
    const key = formatAddress(address);
    const slot = this.slots.get(key) ?? { connection: null, opening: null, timedOut: false };
    this.slots.set(key, slot);
    return slot;
  }

  private async open(address: Address, slot: Slot): Promise<BrokerConnection | Failure> {
    try {
      const options = await this.loadOptions();
      if (this.closed || this.slot(address) !== slot)
        return new Failure('connect', 'the connection was closed');
      slot.connection = new BrokerConnection(address, options, (ms) => this.quota.pause(address, ms));
      await slot.connection.open(CONNECT_TIMEOUT_MS);
      slot.timedOut = false;
      return slot.connection;
    } catch (error) {
      slot.timedOut = error instanceof WireError && error.kind === 'timeout';
      return new Failure('connect', error instanceof WireError ? error.reason : messageOf(error));
    }
  }
}
