import { UserError } from '../user-error';

export interface Address {
  /** An IPv6 address has no brackets here. */
  host: string;
  port: number;
}

/** Reads `HOST:PORT` or `[IPV6]:PORT`. The host may be empty. */
export function parseAddress(text: string): Address | null {
  const [, ipv6, zone = '', name, digits] =
    /^(?:\[([\da-f:.]+)(%[\w.-]+)?\]|([\w.-]*)):(\d{1,5})$/i.exec(text) ?? [];
  const port = Number(digits);
  const isValid = port >= 1 && port <= 65_535 && (!ipv6 || URL.canParse(`http://[${ipv6}]`));
  return isValid ? { host: name ?? `${ipv6}${zone}`, port } : null;
}

/** Java clients ignore a listener's name in front of a broker's address, as in `SASL_SSL://`. */
export function parseBrokerAddress(text: string): Address {
  const address = parseAddress(text.trim().replace(/^[\w+.-]+:\/\//, ''));
  if (!address?.host) throw new UserError(`${JSON.stringify(text)} is not HOST:PORT, such as kafka-1:9092`);
  return address;
}

/** An IPv6 address may have brackets, as in a URL. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
