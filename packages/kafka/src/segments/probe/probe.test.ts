import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { temporaryFolderForFile } from '@tideline/testing';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../testing/loopback';
import { askProbe, MAX_PROBE_REPLY_BYTES } from './probe-client';
import { formatProbeReply, parseProbeReply } from './probe-format';
import { createProbeHandler } from './probe-handler';

const TOKEN = 'a-token-of-some-length';
const { signal } = new AbortController();
const root = temporaryFolderForFile();
writeFileSync(join(root, 'meta.properties'), 'broker.id=1\n');
mkdirSync(join(root, 'orders-0'));
writeFileSync(join(root, 'orders-0', '00000000000000000042.log'), '');

async function serve(handler: RequestListener): Promise<URL> {
  const { address, close } = await listenOnLoopback(createServer(handler));
  onTestFinished(close);
  return new URL(`http://${address}`);
}

describe('the probe', () => {
  it('serves its readable directories and names the others', async () => {
    const url = await serve(await createProbeHandler({ logDirs: [root, join(root, 'gone')], token: TOKEN }));
    expect(await askProbe(url, TOKEN, signal)).toMatchObject([
      { broker: 1, partitions: [{ topic: 'orders', segments: [{ baseOffset: 42n }] }] },
      { error: 'it does not exist' },
    ]);
  });

  it('wants its token, and does nothing but list', async () => {
    const url = await serve(await createProbeHandler({ logDirs: [root], token: TOKEN }));
    const status = async (path: string, init: RequestInit = {}): Promise<number> =>
      (await fetch(new URL(path, url), init)).status;
    const headers = { authorization: `Bearer ${TOKEN}` };
    await expect(askProbe(url, 'another-token', signal)).rejects.toThrow('the token was refused (HTTP 401)');
    expect(await status('/v1/segments')).toBe(401);
    expect(await status('/v1/segments', { headers, method: 'DELETE' })).toBe(405);
    expect(await status('/meta.properties', { headers })).toBe(404);
    expect(await status('/healthz')).toBe(200);
  });

  it('does not start with a weak token or nothing to read', async () => {
    await expect(createProbeHandler({ logDirs: [root], token: 'short' })).rejects.toThrow(/at least 16/);
    await expect(createProbeHandler({ logDirs: [join(root, 'gone')], token: TOKEN })).rejects.toThrow(
      /does not exist/,
    );
  });
});

describe('its client refuses', () => {
  const bomb = gzipSync(Buffer.alloc(MAX_PROBE_REPLY_BYTES + 1), { level: 1 });

  it.each<[string, RequestListener, RegExp]>([
    [
      'a reply declared too large',
      (_, reply) => reply.writeHead(200, { 'content-length': 2 ** 31 }).write('{'),
      /limit of 32 MiB/,
    ],
    [
      'a reply that inflates too far',
      (_, reply) => reply.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb),
      /limit of 32 MiB/,
    ],
    ['a redirect', (_, reply) => reply.writeHead(302, { location: '/elsewhere' }).end(), /HTTP 302/],
    ['another service’s page', (_, reply) => reply.end('<html>'), /not a segment listing/],
  ])('%s', async (_, handler, reason) => {
    await expect(askProbe(await serve(handler), TOKEN, signal)).rejects.toThrow(reason);
  });

  it('a token that no header can carry, without repeating it', async () => {
    const url = await serve((_, reply) => reply.end());
    await expect(askProbe(url, 'two\nlines', signal)).rejects.toThrow(
      /^the token must be printable ASCII without spaces$/,
    );
  });
});

describe('its format', () => {
  const segment = fc.record({
    baseOffset: fc.bigInt(0n, 2n ** 63n),
    sizeBytes: fc.option(fc.nat()),
    largestTimestamp: fc.option(fc.maxSafeNat()),
  });
  const partition = fc.record({
    topic: fc.string(),
    partition: fc.nat(),
    topicId: fc.option(fc.string()),
    segments: fc.array(segment, { minLength: 1 }),
  });
  const scans = fc.array(
    fc.record({
      path: fc.string(),
      broker: fc.nat(),
      clusterId: fc.option(fc.string()),
      partitions: fc.array(partition),
    }),
    { maxLength: 2 },
  );

  it('reads back what it writes', () => {
    fc.assert(
      fc.property(scans, (all) => void expect(parseProbeReply(formatProbeReply(all))).toEqual(all)),
      { seed: 8, numRuns: 50 },
    );
  });

  it('gives a listing or nothing for damaged text', () => {
    const property = fc.property(scans, fc.nat(), fc.oneof(fc.string(), fc.json()), (all, at, damage) => {
      const text = formatProbeReply(all);
      const parsed = parseProbeReply(
        text.slice(0, at % text.length) + damage + text.slice((at % text.length) + 1),
      );
      return parsed === null || Array.isArray(parsed);
    });
    fc.assert(property, { seed: 9 });
  });
});
