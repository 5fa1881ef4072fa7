import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type Address, formatAddress, SECOND, UserError } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { describeError } from '../cli/errors';

const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: 'the port is already in use',
  EACCES: 'permission is denied',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'the host name is not known',
  EAI_AGAIN: 'the host name is not known',
};

/** Longer than a load balancer's usual 60 s, which otherwise reuses a connection just as it closes. */
const KEEP_ALIVE_MS = 75 * SECOND;
const DRAIN_MS = 2 * SECOND;

export async function listen(address: Address, handler: RequestListener): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, handler);
  try {
    await once(server.listen(address.port, address.host), 'listening');
    return server;
  } catch (error) {
    const reason = LISTEN_FAILURES[(error as NodeJS.ErrnoException).code ?? ''] ?? describeError(error);
    throw new UserError(
      `cannot listen on ${formatAddress(address)}: ${reason}; choose another with --listen`,
    );
  }
}

/** Lets requests in flight finish, briefly. */
export async function closeServer(server: Server): Promise<void> {
  await waitAtMost(DRAIN_MS, once(server.close(), 'close'));
  server.closeAllConnections();
}
