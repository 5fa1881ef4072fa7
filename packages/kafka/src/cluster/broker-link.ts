import { type Address, formatAddress } from '@tideline/core';
import { DescribeConfigs, DescribeLogDirs } from '../messages';
import type { Api } from '../wire/api';
import type { ConnectionPool } from './connection-pool';
import type { Deadline } from './deadline';
import { Failure } from './failure';

/** How long a broker that was silent last time may take to accept a connection. */
const SUSPECT_WAIT_MS = 1000;

/**
 * One broker for the length of one read. Once it cannot be reached, its later requests fail at once, so that
 * a dead or frozen broker is waited for once and not at every step.
 */
export class BrokerLink {
  /** The first failure of this read, as a sentence. */
  error: string | null = null;
  private down: Failure | null = null;

  constructor(
    readonly id: number,
    readonly address: Address,
    private readonly pool: ConnectionPool,
    private readonly sidePool: ConnectionPool,
  ) {}

  get isDown(): boolean {
    return this.down !== null;
  }

  /** Known once the broker has answered a request. */
  versionOf(api: Api): number | null {
    return this.pool.versionOf(this.address, api);
  }

  /**
   * Requests reach the broker in the order of the calls, except for sizes and settings. A broker serves a
   * connection one request at a time, and those two are slow, so they travel on a second one.
   */
  async send<Request, Response>(
    api: Api<Request, Response>,
    request: NoInfer<Request>,
    deadline: Deadline,
  ): Promise<Response | Failure> {
    if (this.down) return this.down;
    if (this.pool.timedOut(this.address)) {
      const connection = await this.pool.connect(
        this.address,
        Math.min(SUSPECT_WAIT_MS, deadline.remainingMs / 4),
      );
      if (connection instanceof Failure) return this.record(connection);
    }
    const pool =
      api.key === DescribeLogDirs.key || api.key === DescribeConfigs.key ? this.sidePool : this.pool;
    const reply = await pool.send(this.address, api, request, deadline);
    return reply instanceof Failure && reply.stage !== 'unsupported' ? this.record(reply) : reply;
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
