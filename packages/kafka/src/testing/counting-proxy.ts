import { connect, createServer, type Socket } from 'node:net';
import { type Api, formatOf } from '../wire/api';
import { codecFor } from '../wire/codec';
import { type Listening, listenOnLoopback, onFrames } from './loopback';

export interface CountingProxy extends Listening {
  /** The API key of every request that has passed. */
  requests: number[];
  /** How often the client sent a request with none outstanding, and so had waited for the network. */
  roundTrips: number;
  /** Added to each reply. */
  latencyMs: number;
  /** They make the broker answer as another service does. */
  rewrites: Rewrite[];
}

/** Gives the body of a reply, changed or not. */
export type Rewrite = (key: number, version: number, body: Buffer) => Buffer;

export function rewriting<Response>(
  api: Api<unknown, Response>,
  change: (reply: Response) => NoInfer<Response>,
): Rewrite {
  return (key, version, body) => {
    if (key !== api.key || version < api.versions.min || version > api.versions.max) return body;
    const codec = codecFor(api.response, formatOf(api, version));
    return codec.encode(change(codec.decode(body)));
  };
}

/** Stands between a client and a real broker's listener, which must advertise the proxy's address. */
export async function startCountingProxy(brokerPort: number): Promise<CountingProxy> {
  const server = createServer({ noDelay: true });
  const proxy: CountingProxy = {
    ...(await listenOnLoopback(server)),
    requests: [],
    roundTrips: 0,
    latencyMs: 0,
    rewrites: [],
  };
  server.on('connection', (client) =>
    relay(proxy, client, connect({ host: '127.0.0.1', port: brokerPort, noDelay: true })),
  );
  return proxy;
}

function relay(proxy: CountingProxy, client: Socket, broker: Socket): void {
  let outstanding = 0;
  const asked: [key: number, version: number][] = [];
  onFrames(client, (frame) => {
    proxy.requests.push(frame.readInt16BE(0));
    asked.push([frame.readInt16BE(0), frame.readInt16BE(2)]);
    if (outstanding++ === 0) proxy.roundTrips += 1;
  });
  client.pipe(broker);
  onFrames(broker, (original) => {
    const [key = -1, version = 0] = asked.shift() ?? [];
    const body = proxy.rewrites.reduce((each, rewrite) => rewrite(key, version, each), original.subarray(4));
    const frame = Buffer.concat([original.subarray(0, 4), body]);
    const length = Buffer.alloc(4);
    length.writeInt32BE(frame.length);
    setTimeout(() => {
      outstanding -= 1;
      client.write(Buffer.concat([length, frame]));
    }, proxy.latencyMs);
  });
  broker.on('error', () => client.destroy()).on('close', () => client.destroy());
  client.on('close', () => broker.destroy());
}
