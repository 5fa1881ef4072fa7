import type { Socket } from 'node:net';
import { type Address, formatDuration } from '@tideline/core';
import { ApiVersions } from '../messages/api-versions';
import { type Api, formatOf, negotiate, type VersionRange } from './api';
import { MalformedMessage } from './byte-reader';
import { codecFor } from './codec';
import { FrameGuard } from './frame-guard';
import { type ConnectionOptions, createTransport, type Transport } from './kafkajs-seam';
import { throttleTimeOf } from './throttle-time';
import { closedByPeer, messageOf, socketFailure, WireError } from './wire-error';

const DEFAULT_TIMEOUT_MS = 30_000;

/**
 * One signed-in connection to one broker. Requests may overlap; the broker serves them in the order sent.
 * Every failure is a `WireError`, and one of the connection itself, a time-out included, closes it for good.
 */
export class BrokerConnection {
  private readonly transport: Transport;
  private readonly versions = new Map<number, VersionRange>();
  private readonly waiting = new Set<(error: WireError) => void>();
  private socket: Socket | null = null;
  private failure: WireError | null = null;
  private replies = 0;

  constructor(
    readonly address: Address,
    private readonly options: ConnectionOptions,
    private readonly onThrottle?: (ms: number) => void,
  ) {
    const guard = new FrameGuard(address);
    this.transport = createTransport(address, options, {
      onSocket: (socket) => this.watch(socket),
      onData: (chunk, deliver) => {
        try {
          guard.inspect(chunk);
          deliver(chunk);
        } catch (error) {
          this.fail(
            error instanceof WireError ? error : new WireError('malformed', address, messageOf(error)),
          );
        }
      },
    });
  }

  /** Connects, learns the broker's API versions and signs in. Call it once, before `send`. */
  async open(timeoutMs: number = DEFAULT_TIMEOUT_MS): Promise<this> {
    await this.within(timeoutMs, async () => {
      await this.transport.connect();
      const { apis } = await this.exchange(ApiVersions, 0, {});
      for (const { key, min, max } of apis) this.versions.set(key, { min, max });
      await this.transport.authenticate(this.versions).catch((error: unknown) => {
        throw this.saslFailure(error);
      });
    }).catch((error: WireError) => {
      this.fail(error);
      throw error;
    });
    return this;
  }

  get isOpen(): boolean {
    return this.failure === null;
  }

  /** The version that `send` would use; null when the broker has none in common with us. */
  versionOf(api: Api): number | null {
    return negotiate(api.versions, this.versions.get(api.key));
  }

  send<Request, Response>(
    api: Api<Request, Response>,
    request: NoInfer<Request>,
    timeoutMs: number = DEFAULT_TIMEOUT_MS,
  ): Promise<Response> {
    const version = this.versionOf(api);
    if (version === null) {
      const reason = `the broker does not offer ${api.name} in versions ${api.versions.min} to ${api.versions.max}`;
      return Promise.reject(new WireError('unsupported', this.address, reason));
    }
    return this.within(timeoutMs, () => this.exchange(api, version, request));
  }

  close(): void {
    this.fail(new WireError('closed', this.address, 'the connection was closed'));
  }

  private async exchange<Request, Response>(
    api: Api<Request, Response>,
    version: number,
    request: Request,
  ): Promise<Response> {
    const format = formatOf(api, version);
    const reply = await this.transport.exchange(api, version, codecFor(api.request, format).encode(request));
    this.replies += 1;
    try {
      const throttleMs = throttleTimeOf(api, format, reply);
      if (throttleMs > 0) this.onThrottle?.(throttleMs);
      return codecFor(api.response, format).decode(reply);
    } catch (error) {
      if (!(error instanceof MalformedMessage)) throw error;
      throw new WireError(
        'malformed',
        this.address,
        `its ${api.name} reply cannot be read: ${error.message}`,
      );
    }
  }

  private within<Result>(timeoutMs: number, work: () => Promise<Result>): Promise<Result> {
    if (this.failure) return Promise.reject(this.failure);
    const reason = `no answer within ${formatDuration(timeoutMs)}`;
    const timer = setTimeout(() => this.fail(new WireError('timeout', this.address, reason)), timeoutMs);
    let abort: (error: WireError) => void;
    return new Promise<Result>((resolve, reject) => {
      abort = reject;
      this.waiting.add(abort);
      work().then(resolve, (error: unknown) => {
        if (error instanceof WireError) reject(error);
        else if (/SASL/.test(messageOf(error))) this.fail(this.saslFailure(error));
        else this.fail(new WireError(this.socket ? 'network' : 'tls', this.address, messageOf(error)));
      });
    }).finally(() => {
      clearTimeout(timer);
      this.waiting.delete(abort);
    });
  }

  private watch(socket: Socket): void {
    this.socket = socket;
    // Pipelined requests must not wait for each other's acknowledgements.
    socket.setNoDelay(true);
    let handshaking = false;
    socket.once('connect', () => {
      handshaking = Boolean(this.options.ssl);
    });
    socket.once('secureConnect', () => {
      handshaking = false;
    });
    socket.on('error', (error) => this.lose(socketFailure(error, this.address, handshaking)));
    socket.on('end', () => handshaking || this.lose(closedByPeer(this.address)));
    socket.on('close', () => this.lose(closedByPeer(this.address)));
  }

  /** A broker hangs up without a word on a client that skips TLS or SASL; the moment tells which it was. */
  private lose(error: WireError): void {
    const { ssl, sasl } = this.options;
    let hint = '';
    if (this.replies === 0)
      hint = ssl ? 'it may want a client certificate' : 'it may expect TLS, or not be Kafka';
    else if (this.replies === 1 && !sasl) hint = 'the listener may require SASL; check security.protocol';
    const hinted = error.kind === 'closed' && hint !== '';
    this.fail(hinted ? new WireError('closed', this.address, `${error.reason}; ${hint}`) : error);
  }

  private saslFailure(error: unknown): WireError {
    const detail = messageOf(error);
    if (/current SASL state/.test(detail)) {
      return new WireError('sasl', this.address, 'the listener does not use SASL; check security.protocol');
    }
    const mechanism = this.options.sasl?.mechanism.toUpperCase();
    const reason = detail.startsWith('SASL') ? detail : `SASL ${mechanism} authentication failed: ${detail}`;
    return new WireError('sasl', this.address, reason);
  }

  private fail(error: WireError): void {
    if (this.failure) return;
    this.failure = error;
    // With an error, so that KafkaJS hears of it and clears its own timer and queue.
    this.socket?.destroy(error);
    for (const abort of this.waiting) abort(error);
  }
}
