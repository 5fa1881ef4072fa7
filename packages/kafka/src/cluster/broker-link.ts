import { type Address, formatAddress } from '@tideline/core';
import type { Api } from '../wire/api';
import type { ConnectionLanes, SideLane } from './connection-lanes';
import type { ConnectionPool } from './connection-pool';
import { Failure } from './failure';
import { HELD_BACK } from './quota';
import type { TimeLimit } from './time-limit';

/** How long a broker that was silent last time may take to accept a connection. */
const SUSPECT_WAIT_MS = 1000;

/**
 * One broker for the length of one read. Once it cannot be reached, its later requests fail at once, so that
 * a dead or frozen broker is waited for once and not at every step.
 */
export class BrokerLink {
  /** The first failure of this read on the main lane, as a sentence. */
  error: string | null = null;
  private down: Failure | null = null;

  constructor(
    readonly id: number,
    readonly address: Address,
    private readonly lanes: ConnectionLanes,
  ) {}

  get isDown(): boolean {
    return this.down !== null;
  }

  /** Known once the broker has answered a request. */
  versionOf(api: Api): number | null {
    return this.lanes.main.versionOf(this.address, api);
  }

  /** False if a quota's pause outlasts the time limit. */
  waitOutQuota(limit: TimeLimit): Promise<boolean> {
    return this.lanes.quota.waitOut(this.address, limit);
  }

  /** Requests reach the broker in the order of the calls. */
  async send<Request, Response>(
    api: Api<Request, Response>,
    request: NoInfer<Request>,
    limit: TimeLimit,
  ): Promise<Response | Failure> {
    const reply = await this.sendOn(this.lanes.main, api, request, limit);
    const failed = reply instanceof Failure && (reply.stage === 'connect' || reply.stage === 'request');
    return failed ? this.record(reply) : reply;
  }

  /** A failure here is that of one kind of request. Whether the broker is well shows on the main lane. */
  sendAside<Request, Response>(
    lane: SideLane,
    api: Api<Request, Response>,
    request: NoInfer<Request>,
    limit: TimeLimit,
  ): Promise<Response | Failure> {
    return this.sendOn(this.lanes.side[lane], api, request, limit);
  }

  private async sendOn<Request, Response>(
    pool: ConnectionPool,
    api: Api<Request, Response>,
    request: NoInfer<Request>,
    limit: TimeLimit,
  ): Promise<Response | Failure> {
    if (this.down) return this.down;
    const { main } = this.lanes;
    if (main.timedOut(this.address)) {
      if (!(await this.waitOutQuota(limit))) return HELD_BACK;
      const connection = await main.connect(this.address, Math.min(SUSPECT_WAIT_MS, limit.remainingMs / 4));
      if (connection instanceof Failure) return this.record(connection);
    }
    return pool.send(this.address, api, request, limit);
  }

  private record({ stage, reason }: Failure): Failure {
    const address = formatAddress(this.address);
    this.error ??=
      stage === 'connect'
        ? `Bootstrap worked; broker ${this.id} advertises ${address}, which is unreachable: ${reason}`
        : `Broker ${this.id} at ${address} failed: ${reason}`;
    const failure = new Failure(stage, this.error);
    if (stage === 'connect') this.down = failure;
    return failure;
  }
}
