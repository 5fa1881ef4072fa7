import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import proxyAddr from 'proxy-addr';

/** The config allows `/0`, the range of every address, which `proxy-addr` takes only as two halves. */
function inHalves(range: string): string[] {
  if (!/\/0+$/.test(range)) return [range];
  return ['0.0.0.0/1', '128.0.0.0/1', ...(range.includes(':') ? ['::/1', '8000::/1'] : [])];
}

/** Some proxies add the client's port, and a dual-stack socket writes IPv4 in IPv6's form. */
function bare(address: string): string {
  return address.replace(/^\[(.+)\](:\d+)?$/, '$1').replace(/^(?:::ffff:)?(\d+(?:\.\d+){3})(:\d+)?$/i, '$1');
}

/** The nearest address, of the connection's and those in `X-Forwarded-For`, that is not a trusted proxy's. */
export function nearestClient(
  peer: string | null | undefined,
  forwardedFor: string | string[] | null | undefined,
  trustedProxies: readonly string[],
): string {
  const isTrusted = proxyAddr.compile(trustedProxies.flatMap(inHalves));
  const request = {
    socket: { remoteAddress: peer ?? '' },
    headers: { 'x-forwarded-for': forwardedFor },
  } as unknown as IncomingMessage;
  const hops = proxyAddr.all(request, (address, hop) => isTrusted(bare(address), hop));
  return hops.map(bare).findLast(isIP) ?? 'unknown';
}
