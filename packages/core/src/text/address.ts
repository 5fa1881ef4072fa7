import { UserError } from '../user-error';

export interface Address {
  /** An IPv6 address has no brackets here. */
  host: string;
  port: number;
}

/** Reads `HOST:PORT` or `[IPV6]:PORT`. The host may be empty. */
export function splitAddress(text: string): Address | null {
  const match = /^(?:\[([\w:.%-]+)\]|([^\s:/[\]]*)):(\d{1,5})$/.exec(text);
  const port = Number(match?.[3]);
  return match && port >= 1 && port <= 65_535 ? { host: match[1] ?? match[2] ?? '', port } : null;
}

/** Java clients ignore a listener's name in front of a broker's address, as in `SASL_SSL://`. */
export function withoutListenerName(text: string): string {
  return text.trim().replace(/^[\w+.-]+:\/\//, '');
}

export function parseBrokerAddress(text: string): Address {
  const address = splitAddress(withoutListenerName(text));
  if (!address?.host) throw new UserError(`The broker address ${JSON.stringify(text)} is not HOST:PORT`);
  return address;
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
