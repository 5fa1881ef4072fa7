import { createHook } from 'node:async_hooks';
import { createServer as createHttpServer } from 'node:http';
import { createServer, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseBrokerAddress } from '@tideline/core';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ListGroups, Metadata } from '../messages';
import { listenOnLoopback } from '../testing/loopback';
import { ScriptedBroker } from '../testing/scripted-broker';
import { BrokerConnection } from './broker-connection';
import { FrameGuard, MAX_REPLY_BYTES } from './frame-guard';
import type { ConnectionOptions } from './kafkajs-seam';
import { socketFailure, WireError } from './wire-error';

async function connectTo(
  server: Server,
  options: ConnectionOptions = {},
  timeoutMs = 30_000,
): Promise<unknown> {
  const listening = await listenOnLoopback(server);
  onTestFinished(listening.close);
  return new BrokerConnection(parseBrokerAddress(listening.address), options).open(timeoutMs);
}

async function scripted(script: (broker: ScriptedBroker) => void): Promise<BrokerConnection> {
  const broker = await ScriptedBroker.start();
  onTestFinished(broker.server.close);
  script(broker);
  return new BrokerConnection(parseBrokerAddress(broker.server.address), {}).open();
}

describe('a failure to connect is named', () => {
  it('a closed port', async () => {
    const { address, close } = await listenOnLoopback(createServer());
    await close();
    await expect(new BrokerConnection(parseBrokerAddress(address), {}).open()).rejects.toThrow(
      `${address}: connection refused`,
    );
  });

  it('an unknown host', () => {
    const error = Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' });
    expect(socketFailure(error, { host: 'kafka-1', port: 9092 }, false).message).toBe(
      'kafka-1:9092: the host name was not found in DNS (ENOTFOUND)',
    );
  });

  it('a web server', async () => {
    await expect(connectTo(createHttpServer())).rejects.toMatchObject({ kind: 'not-kafka' });
  });

  it('TLS to a plain listener', async () => {
    await expect(connectTo(createHttpServer(), { ssl: {} })).rejects.toThrow(
      /TLS failed: the listener may not use TLS/,
    );
  });

  it('plain text to a TLS listener', async () => {
    const alert = Buffer.from('15030300020250', 'hex');
    await expect(connectTo(createServer((socket) => socket.end(alert)))).rejects.toThrow(
      /the listener expects TLS/,
    );
  });

  it('silence', async () => {
    await expect(connectTo(createServer(), {}, 100)).rejects.toThrow(/no answer within 100ms/);
  });
});

describe('an open connection', () => {
  it('survives a request that the broker does not offer, and a reply that makes no sense', async () => {
    const connection = await scripted((broker) => broker.on(ListGroups, () => Buffer.from('nonsense')));
    await expect(connection.send(Metadata, { topics: null })).rejects.toMatchObject({ kind: 'unsupported' });
    await expect(connection.send(ListGroups, {})).rejects.toThrow(/ListGroups reply cannot be read/);
    expect(connection.isOpen).toBe(true);
  });

  it('fails the requests behind one that timed out, and closes', async () => {
    const connection = await scripted((broker) => broker.on(ListGroups, () => null));
    const outcomes = await Promise.allSettled([
      connection.send(ListGroups, {}, 50),
      connection.send(ListGroups, {}, 600_000),
    ]);
    expect(outcomes).toMatchObject([{ reason: { kind: 'timeout' } }, { reason: { kind: 'timeout' } }]);
    expect(connection.isOpen).toBe(false);
  });

  it('sets no timers while idle', async () => {
    const connection = await scripted((broker) =>
      broker.on(ListGroups, () => ({ errorCode: 0, groups: [] })),
    );
    await connection.send(ListGroups, {});
    let timers = 0;
    const hook = createHook({
      init: (_, type) => {
        if (type === 'Timeout') timers += 1;
      },
    }).enable();
    await sleep(300);
    hook.disable();
    // The sleep is one, and the test runner may add a few.
    expect(timers).toBeLessThan(5);
  });
});

describe('the frame guard', () => {
  const address = { host: 'broker', port: 1 };
  const prefix = (length: number): Buffer => Buffer.from(length.toString(16).padStart(8, '0'), 'hex');

  it('finds an oversized reply by its prefix alone, however the bytes before it were split', () => {
    const lengths = fc.array(fc.integer({ min: 4, max: 300 }), { minLength: 1 });
    const property = fc.property(lengths, fc.integer({ min: 1, max: 50 }), (sizes, step) => {
      const guard = new FrameGuard(address);
      const bytes = Buffer.concat(sizes.flatMap((size) => [prefix(size), Buffer.alloc(size, 0xff)]));
      for (let at = 0; at < bytes.length; at += step) guard.inspect(bytes.subarray(at, at + step));
      expect(() => guard.inspect(prefix(MAX_REPLY_BYTES + 1))).toThrow(/over the limit of 100 MiB/);
    });
    fc.assert(property, { seed: 1 });
  });

  it('passes any bytes or refuses them clearly', () => {
    const property = fc.property(fc.uint8Array(), (bytes) => {
      try {
        new FrameGuard(address).inspect(Buffer.from(bytes));
      } catch (error) {
        expect(error).toBeInstanceOf(WireError);
      }
    });
    fc.assert(property, { seed: 2 });
  });
});
