import { isIPv6 } from 'node:net';
import { type Address, formatAddress, splitAddress, withoutListenerName } from '@tideline/core';
import { z } from 'zod';
import { refuse } from './fields';

/** A typing mistake is best refused here, where the message can name the setting. */
function wellFormed(text: string): Address | null {
  const address = splitAddress(text);
  if (!address) return null;
  return (text.startsWith('[') ? isIPv6(address.host) : /^[\w.-]*$/.test(address.host)) ? address : null;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host);
}

/** The address at which a browser on this machine reaches a server that listens on `listen`. */
export function localUrl(listen: Address): string {
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[listen.host] ?? listen.host;
  return `http://${formatAddress({ host, port: listen.port })}`;
}

/** `HOST:PORT`. A port alone is on loopback; `:PORT` is on every interface, as in other servers. */
export function listenAddress(): z.ZodType<Address, string> {
  return z.string().transform((text, context) => {
    const address = wellFormed(/^\d+$/.test(text) ? `127.0.0.1:${text}` : text);
    if (!address) return refuse(context, `"${text}" is not HOST:PORT, such as 127.0.0.1:9480`);
    return { host: address.host || '0.0.0.0', port: address.port };
  });
}

export function brokerAddress(): z.ZodType<string, string> {
  return z.string().transform((text, context) => {
    if (text.includes('@')) return refuse(context, 'must be HOST:PORT, with no user name or password');
    const address = wellFormed(withoutListenerName(text));
    if (!address?.host) {
      return refuse(context, `"${text}" is not HOST:PORT, such as kafka-1:9092`);
    }
    return formatAddress(address);
  });
}
