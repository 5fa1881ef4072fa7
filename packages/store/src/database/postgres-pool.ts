import { Socket } from 'node:net';
import { SECOND } from '@tideline/core';
import pg from 'pg';
import { CONNECTION_SILENCE_MS } from './driver';
import { PostgresClient } from './postgres-client';
import { findRoute } from './postgres-route';

const CLOSE_WITHIN_MS = SECOND;

export interface PostgresPool {
  pool: pg.Pool;
  /** Runs `end`, and cuts the connections that a hung server would keep it waiting for. */
  close(end: () => Promise<void>): Promise<void>;
}

type Acquired = Parameters<pg.Pool['connect']>[0];

/** Keeps to one route until it fails. Looking anew finds the server that took over, and reads renewed certificates. */
class RoutedPool extends pg.Pool {
  private routed: Promise<void> | null = null;

  constructor(
    private readonly url: string,
    private readonly stream: () => Socket,
  ) {
    super({ Client: PostgresClient, max: 8, stream });
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Acquired): void;
  override connect(callback?: Acquired): Promise<pg.PoolClient> {
    const acquiring = this.acquire();
    if (callback) {
      acquiring.then(
        (client) => callback(undefined, client, client.release),
        (error: Error) => callback(error, undefined, () => {}),
      );
    }
    return acquiring;
  }

  private async acquire(): Promise<pg.PoolClient> {
    this.routed ??= this.route();
    const { routed } = this;
    try {
      await routed;
      return await super.connect();
    } catch (error) {
      if (this.routed === routed) this.routed = null;
      // No second try here: the leases must hear of every outage.
      throw error;
    }
  }

  private async route(): Promise<void> {
    const { client, route } = await findRoute(this.url, this.stream);
    Object.assign(this.options, route);
    void client.end();
  }
}

/** With TLS this is not the socket that the client was given, but the one around it. */
export function socketOf(client: pg.ClientBase): Socket {
  return (client as pg.Client).connection.stream as Socket;
}

/**
 * A connection in use that falls silent is destroyed. With pg's `query_timeout` it would go back to the pool inside
 * its transaction, and its next user would commit half of another's work.
 */
export function openPool(url: string, silenceMs = CONNECTION_SILENCE_MS): PostgresPool {
  const sockets = new Set<Socket>();
  let isCut = false;
  const pool = new RoutedPool(url, () => {
    if (isCut) throw new Error('it has been closed');
    const socket = new Socket().once('close', () => sockets.delete(socket));
    sockets.add(socket);
    return socket;
  });
  // The pool drops an idle connection that breaks.
  pool.on('error', () => {});
  pool.on('connect', (client) => {
    const socket = socketOf(client);
    socket.on('timeout', () => socket.destroy(new Error('the server does not answer')));
  });
  pool.on('acquire', (client) => socketOf(client).setTimeout(silenceMs));
  pool.on('release', (_, client) => socketOf(client).setTimeout(0));

  async function close(end: () => Promise<void>): Promise<void> {
    const cut = (): void => {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    };
    const timer = setTimeout(cut, CLOSE_WITHIN_MS);
    await end().finally(() => timer.unref());
  }
  return { pool, close };
}
