import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Address } from '@tideline/core';
import {
  type Api,
  codecFor,
  DescribeGroups,
  ErrorCode,
  formatOf,
  ListGroups,
  ListOffsets,
  Metadata,
  OffsetFetch,
} from '@tideline/kafka/wire';

/** A frame begins with its length, and a reply goes on with the number of its request. */
const LENGTH_BYTES = 4;
const REPLY_HEADER_BYTES = 8;

interface Asked {
  key: number;
  version: number;
}

interface PollWatcher {
  /** A poll asks for the groups, and that request waits for this; or a connection is turned away. */
  onPoll(): Promise<void>;
  /** It asks for offsets, which it does only once it has the members and commits. */
  onOffsets(): void;
  /** Tideline has hung up with requests unanswered, as it does when a busy machine makes them time out. */
  onGiveUp(): void;
}

function onFrames(socket: Socket, take: (frame: Buffer) => void): void {
  let held: Buffer = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    held = Buffer.concat([held, chunk]);
    while (held.length >= LENGTH_BYTES && held.length >= LENGTH_BYTES + held.readInt32BE(0)) {
      const size = LENGTH_BYTES + held.readInt32BE(0);
      take(held.subarray(0, size));
      held = held.subarray(size);
    }
  });
}

function int32(value: number): Buffer {
  const buffer = Buffer.alloc(4);
  buffer.writeInt32BE(value);
  return buffer;
}

/** One world's way to a shared broker, which can fail for that world alone. */
export class BrokerProxy {
  /** Groups whose coordinator answers with an error. */
  readonly failingGroups = new Set<string>();
  private cut = false;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));

  constructor(
    private readonly broker: Address,
    private readonly watcher: PollWatcher,
  ) {}

  get works(): boolean {
    return !this.cut;
  }

  set works(works: boolean) {
    this.cut = !works;
    if (this.cut) for (const socket of this.sockets) socket.destroy();
  }

  /** Resolves with `HOST:PORT`. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, this.broker.host), 'listening');
    return `${this.broker.host}:${this.port}`;
  }

  close(): void {
    this.works = false;
    this.server.close();
  }

  private get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  private accept(client: Socket): void {
    if (this.cut) {
      client.resetAndDestroy();
      void this.watcher.onPoll();
      return;
    }
    const broker = connect({ ...this.broker, noDelay: true });
    for (const socket of [client, broker]) {
      this.sockets.add(socket);
      socket.on('error', () => {});
      socket.on('close', () => {
        this.sockets.delete(socket);
        client.destroy();
        broker.destroy();
      });
    }
    // A broker answers in the order of the requests.
    const asked: Asked[] = [];
    client.on('end', () => asked.length > 0 && this.watcher.onGiveUp());
    let sent = Promise.resolve();
    onFrames(client, (frame) => {
      const key = frame.readInt16BE(LENGTH_BYTES);
      asked.push({ key, version: frame.readInt16BE(LENGTH_BYTES + 2) });
      if (key === ListGroups.key) sent = sent.then(() => this.watcher.onPoll());
      if (key === ListOffsets.key) this.watcher.onOffsets();
      sent = sent.then(() => void broker.write(frame));
    });
    onFrames(broker, (frame) => client.write(this.passOn(frame, asked.shift() as Asked)));
  }

  private passOn(reply: Buffer, { key, version }: Asked): Buffer {
    if (key === Metadata.key) return this.withOwnAddress(reply);
    if (this.failingGroups.size === 0) return reply;
    if (key === OffsetFetch.key) return this.withFailures(reply, OffsetFetch, version, { topics: [] });
    if (key === DescribeGroups.key) return this.withFailures(reply, DescribeGroups, version, { members: [] });
    return reply;
  }

  /** Tideline would otherwise go straight to the address that the broker advertises. */
  private withOwnAddress(reply: Buffer): Buffer {
    const { host, port } = this.broker;
    const at = reply.indexOf(Buffer.concat([Buffer.from(host), int32(port)]));
    if (at >= 0) reply.writeInt32BE(this.port, at + host.length);
    return reply;
  }

  private withFailures<Reply extends { groups: readonly { id: string }[] }>(
    reply: Buffer,
    api: Api<unknown, Reply>,
    version: number,
    emptied: object,
  ): Buffer {
    const codec = codecFor(api.response, formatOf(api, version));
    const answer = codec.decode(reply.subarray(REPLY_HEADER_BYTES));
    const failure = { ...emptied, errorCode: ErrorCode.COORDINATOR_NOT_AVAILABLE };
    const groups = answer.groups.map((one) =>
      this.failingGroups.has(one.id) ? { ...one, ...failure } : one,
    );
    const rest = Buffer.concat([
      reply.subarray(LENGTH_BYTES, REPLY_HEADER_BYTES),
      codec.encode({ ...answer, groups }),
    ]);
    return Buffer.concat([int32(rest.length), rest]);
  }
}
