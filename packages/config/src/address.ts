import { type Address, formatAddress, parseAddress, parseBrokerAddress } from '@tideline/core';
import { z } from 'zod';
import { refuse } from './fields';

/** The address at which a browser on this machine reaches a server that listens on `listen`. */
export function localUrl(listen: Address): string {
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[listen.host] ?? listen.host;
  return `http://${formatAddress({ host, port: listen.port })}`;
}

/** `HOST:PORT`. A port alone is on loopback; `:PORT` is on every interface, as in other servers. */
export function listenAddress(): z.ZodType<Address, string> {
  return z.string().transform((text, context) => {
    const address = parseAddress(/^\d+$/.test(text) ? `127.0.0.1:${text}` : text);
    if (!address) return refuse(context, `"${text}" is not HOST:PORT, such as 127.0.0.1:9480`);
    return { host: address.host || '0.0.0.0', port: address.port };
  });
}

export function brokerAddress(): z.ZodType<string, string> {
  return z.string().transform((text, context) => {
    if (text.includes('@')) return refuse(context, 'must be HOST:PORT, with no user name or password');
    try {
      return formatAddress(parseBrokerAddress(text));
    } catch (error) {
      return refuse(context, (error as Error).message);
    }
  });
}
