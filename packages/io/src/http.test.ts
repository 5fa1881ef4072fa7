import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { callHttp, type HttpCall } from './http';

async function serve(listener: RequestListener): Promise<URL> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}

function textAt(url: URL, rest: Partial<HttpCall> = {}): Promise<string> {
  return callHttp({ url, timeoutMs: 60_000, ...rest }, async ({ text }) => {
    let whole = '';
    for await (const piece of text(1024)) whole += piece;
    return whole;
  });
}

it('reads a compressed reply', async () => {
  const url = await serve((_, reply) => reply.setHeader('content-encoding', 'gzip').end(gzipSync('größe')));
  expect(await textAt(url)).toBe('größe');
});

it('fails on a compressed reply that breaks off', async () => {
  const url = await serve((_, reply) => {
    reply
      .setHeader('content-encoding', 'gzip')
      .write(gzipSync('größe').subarray(0, 12), () => reply.destroy());
  });
  await expect(textAt(url)).rejects.toThrow('other side closed');
});

it('gives up on a reply that never ends', async () => {
  const url = await serve((_, reply) => reply.write('more'));
  await expect(textAt(url, { timeoutMs: 200 })).rejects.toThrow(/^no answer within/);
});

it('closes the connection when the call is aborted', async () => {
  const stop = new AbortController();
  const closed = vi.fn();
  const url = await serve(({ socket }) => {
    socket.on('close', closed);
    stop.abort();
  });
  await expect(textAt(url, { signal: stop.signal })).rejects.toThrow('aborted');
  await vi.waitFor(() => expect(closed).toHaveBeenCalled(), 10_000);
});

it('follows the proxy variables only when it is asked to', async () => {
  const url = await serve((_, reply) => reply.end('direct'));
  const proxy = await serve((request) => request.socket.destroy());
  vi.stubEnv('http_proxy', proxy.href).stubEnv('no_proxy', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await textAt(url)).toBe('direct');
  await expect(textAt(url, { proxy: true, timeoutMs: 1000 })).rejects.toThrow();
});
