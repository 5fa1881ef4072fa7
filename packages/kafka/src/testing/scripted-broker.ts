import { createServer } from 'node:net';
import { ApiVersions } from '../messages';
import { type Api, formatOf, type VersionRange } from '../wire/api';
import { codecFor } from '../wire/codec';
import { hasThrottleTime } from '../wire/throttle-time';
import { type Listening, listenOnLoopback, onFrames } from './loopback';

/** An answer that closes the connection. */
export const HANG_UP = Buffer.alloc(0);

interface Script {
  api: Api;
  versions: VersionRange;
  /** Bytes are sent as the body unchanged; null sends nothing. */
  answer(request: unknown): unknown;
}

/** A broker whose answers a test dictates, for what no Apache Kafka can be made to do. It offers only those. */
export class ScriptedBroker {
  readonly received: { name: string; version: number; at: number }[] = [];
  /** The pause that the reply to a request of this name asks for. */
  throttleMs: (name: string) => number = () => 0;
  private readonly scripts = new Map<number, Script>();

  private constructor(readonly server: Listening) {
    this.on(ApiVersions, () => ({
      errorCode: 0,
      apis: Array.from(this.scripts.values(), ({ api, versions }) => ({ key: api.key, ...versions })),
    }));
  }

  static async start(): Promise<ScriptedBroker> {
    const server = createServer();
    const broker = new ScriptedBroker(await listenOnLoopback(server));
    server.on('connection', (socket) => {
      // As a real broker does, it serves a connection one request at a time.
      let served: Promise<unknown> = Promise.resolve();
      onFrames(socket, (frame) => {
        served = served.then(async () => {
          const reply = await broker.reply(frame);
          return reply === HANG_UP ? socket.destroy() : socket.write(reply);
        });
      });
    });
    return broker;
  }

  on<Request, Response>(
    api: Api<Request, Response>,
    answer: (request: Request) => NoInfer<Response | Promise<Response>> | Buffer | null,
    versions: VersionRange = api.versions,
  ): this {
    this.scripts.set(api.key, { api, versions, answer });
    return this;
  }

  count(name: string): number {
    return this.received.filter((request) => request.name === name).length;
  }

  private async reply(frame: Buffer): Promise<Buffer> {
    const script = this.scripts.get(frame.readInt16BE(0));
    if (!script) throw new Error(`API ${frame.readInt16BE(0)} was not offered`);
    const format = formatOf(script.api, frame.readInt16BE(2));
    this.received.push({ name: script.api.name, version: format.version, at: performance.now() });
    const afterClientId = 10 + frame.readInt16BE(8);
    const answer = await script.answer(
      codecFor(script.api.request, format).decode(frame.subarray(afterClientId)),
    );
    if (answer === null) return Buffer.alloc(0);
    if (answer === HANG_UP) return HANG_UP;
    const body = Buffer.isBuffer(answer) ? answer : codecFor(script.api.response, format).encode(answer);
    if (body !== answer && hasThrottleTime(script.api, format.version)) {
      body.writeInt32BE(this.throttleMs(script.api.name), format.flexible ? 1 : 0);
    }
    const length = Buffer.alloc(4);
    length.writeInt32BE(4 + body.length);
    return Buffer.concat([length, frame.subarray(4, 8), body]);
  }
}
