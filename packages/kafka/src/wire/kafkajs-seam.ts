/// <reference path="./kafkajs-internals.d.ts" />
import type { Socket } from 'node:net';
import type { Address } from '@tideline/core';
import type { KafkaConfig, Logger } from 'kafkajs';
import Connection from 'kafkajs/src/network/connection.js';
import RequestQueue from 'kafkajs/src/network/requestQueue/index.js';
import createSocketFactory from 'kafkajs/src/network/socketFactory.js';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import type { Api, VersionRange } from './api';

export type ConnectionOptions = Pick<KafkaConfig, 'ssl' | 'sasl' | 'clientId'>;

/** One KafkaJS connection, reduced to carrying our bytes. It has no time-outs: its owner ends the socket. */
export interface Transport {
  connect(): Promise<unknown>;
  /** Signs in where SASL is configured. KafkaJS signs in again by itself before the session expires. */
  authenticate(versions: ReadonlyMap<number, VersionRange>): Promise<void>;
  exchange(api: Api, version: number, body: Buffer): Promise<Buffer>;
}

export interface TransportHooks {
  onSocket(socket: Socket): void;
  /** Sees each chunk before KafkaJS does, which gets it only through `deliver`. */
  onData(chunk: Buffer, deliver: (chunk: Buffer) => void): void;
}

const SASL_AUTHENTICATE_KEY = 36;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** KafkaJS's 10 s would sign in again before every request of a short session, which brokers refuse. */
const REAUTHENTICATE_AHEAD_MS = 2000;

function ignore(): void {}

/** Not a log level, which KAFKAJS_LOG_LEVEL would override: KafkaJS's debug lines hold SASL exchanges. */
const SILENT: Logger = {
  info: ignore,
  warn: ignore,
  error: ignore,
  debug: ignore,
  setLogLevel: ignore,
  namespace: () => SILENT,
};

const scheduleCheck = RequestQueue.prototype.scheduleCheckPendingRequests;

/**
 * KafkaJS re-arms a timer on each connection for ever, about 850 times a second, though it is needed only
 * while requests are queued. This mends every KafkaJS client in the process, and may be called again.
 */
export function stopIdleTimerLoop(): void {
  RequestQueue.prototype.scheduleCheckPendingRequests = function scheduleIfPending(this: RequestQueue): void {
    if (this.pending.length > 0) scheduleCheck.call(this);
  };
}

export function createTransport(
  address: Address,
  options: ConnectionOptions,
  hooks: TransportHooks,
): Transport {
  stopIdleTimerLoop();
  const connection = new Connection({
    host: address.host,
    port: address.port,
    ssl: options.ssl,
    // KafkaJS stores its authenticator on this object.
    sasl: options.sasl && { ...options.sasl },
    clientId: options.clientId ?? 'tideline',
    logger: SILENT,
    connectionTimeout: LONGEST_TIMER_MS,
    enforceRequestTimeout: false,
    reauthenticationThreshold: REAUTHENTICATE_AHEAD_MS,
    socketFactory: (target) => {
      const socket = createSocketFactory()(target);
      hooks.onSocket(socket);
      return socket;
    },
  });
  const deliver = connection.processData.bind(connection);
  connection.processData = (chunk) => hooks.onData(chunk, deliver);

  return {
    connect: () => connection.connect(),
    authenticate(versions: ReadonlyMap<number, VersionRange>): Promise<void> {
      const table = Array.from(versions, ([key, { min, max }]) => [
        key,
        { minVersion: min, maxVersion: max },
      ]);
      connection.setVersions(Object.fromEntries(table));
      connection.setSupportAuthenticationProtocol(versions.has(SASL_AUTHENTICATE_KEY));
      return connection.authenticate();
    },
    exchange: (api, apiVersion, body) =>
      connection.send({
        request: {
          apiKey: api.key,
          apiVersion,
          apiName: api.name,
          encode: () => new Encoder().writeBuffer(body),
        },
        response: { decode: (payload) => payload, parse: (payload) => payload },
      }),
  };
}
