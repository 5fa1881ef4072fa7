import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { createServer } from 'node:net';

// Below the range that outgoing connections draw from, so a port stays free while a JVM starts or restarts.
const LOWEST_PORT = 12_000;
const HIGHEST_PORT = 32_000;

export async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < 1000; attempt++) {
    const port = randomInt(LOWEST_PORT, HIGHEST_PORT);
    if ((await reserve(port)) && (await canListen(port))) return port;
  }
  throw new Error('No free port on 127.0.0.1');
}

/** Holds the UDP port of that number until this process ends, so that no test beside it is given the same. */
export function reserve(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = createSocket('udp4').unref();
    socket.once('error', () => socket.close(() => resolve(false)));
    socket.bind(port, '127.0.0.1', () => resolve(true));
  });
}

function canListen(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer();
    server.once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}
