import { type Address, formatAddress } from '@tideline/core';
import type { Api } from '../wire/api';
import type { ConnectionLanes } from './connection-lanes';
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
    private readonly lanes: ConnectionLanes,
  ) {}

  get isDown(): boolean {
    return this.down !== null;
  }

  /** Known once the broker has answered a request. */
  versionOf(api: Api): number | null {
    return this.lanes.main.versionOf(this.address, api);
  }

  /** Requests that share a lane reach the broker in the order of the calls. */
  async send<Request, Response>(
    api: Api<Request, Response>,
    request: NoInfer<Request>,
    deadline: Deadline,
  ): Promise<Response | Failure> {
    if (this.down) return this.down;
    if (this.lanes.main.timedOut(this.address)) {
      const connection = await this.lanes.main.connect(
        this.address,
        Math.min(SUSPECT_WAIT_MS, deadline.remainingMs / 4),
      );
      if (connection instanceof Failure) return this.record(connection);
    }
    const reply = await this.lanes.poolFor(api).send(this.address, api, request, deadline);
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
