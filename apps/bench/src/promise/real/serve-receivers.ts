import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ChannelName } from '../plan';
import type { Receivers } from '../receivers';

export interface ReceiverServer {
  urlOf(channel: ChannelName): string;
  close(): void;
}

/** Puts a world's chat and pager on loopback. */
export async function serveReceivers(receivers: Receivers): Promise<ReceiverServer> {
  const server = createServer((request, response) => {
    let body = '';
    request.setEncoding('utf8').on('data', (text: string) => {
      body += text;
    });
    request.on('end', () => {
      const channel = request.url?.split('/')[1] as ChannelName;
      const status = receivers.answer({ at: Date.now(), channel, body });
      if (status !== null) response.writeHead(status).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    urlOf: (channel) => `http://127.0.0.1:${port}/${channel}`,
    close: () => void server.close().closeAllConnections(),
  };
}
