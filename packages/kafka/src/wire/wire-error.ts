import { type Address, formatAddress } from '@tideline/core';

export type WireFailure =
  | 'dns'
  | 'refused'
  | 'network'
  | 'timeout'
  | 'tls'
  | 'sasl'
  | 'closed'
  | 'not-kafka'
  | 'too-large'
  | 'malformed'
  | 'unsupported';

/** A failure to talk to one broker. The message is one line that holds no secret. */
export class WireError extends Error {
  override readonly name = 'WireError';

  constructor(
    readonly kind: WireFailure,
    address: Address,
    /** The message without the address. */
    readonly reason: string,
  ) {
    super(`${formatAddress(address)}: ${reason}`);
  }
}

/** The first line of an error's message, without control characters: a peer may have written it. */
export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return (text.split('\n', 1)[0] ?? '').replace(/\p{Cc}/gu, ' ').slice(0, 400);
}

const TLS_HINTS: [RegExp, string][] = [
  [/ALTNAME/, 'the certificate is for another host name'],
  [/CERT_HAS_EXPIRED/, "the broker's certificate has expired"],
  [/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/, "the broker's certificate is not trusted; set a truststore"],
  [/ALERT_(BAD_CERT|CERT|UNKNOWN_CA)/, 'the broker wants a client certificate that it trusts'],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH|ECONNRESET/, 'the listener may not use TLS; check security.protocol'],
];

/** Names the cause of a socket's error. `handshaking` is true between the TCP connect and the end of TLS. */
export function socketFailure(
  error: NodeJS.ErrnoException,
  address: Address,
  handshaking: boolean,
): WireError {
  const code = error.code ?? '';
  if (code === 'ENOTFOUND' || code.startsWith('EAI_')) {
    return new WireError('dns', address, `the host name was not found in DNS (${code})`);
  }
  if (code === 'ECONNREFUSED') return new WireError('refused', address, 'connection refused');
  if (handshaking || code.startsWith('ERR_SSL')) {
    const hint = TLS_HINTS.find(([pattern]) => pattern.test(code))?.[1] ?? messageOf(error);
    return new WireError('tls', address, `TLS failed: ${hint}${code && ` (${code})`}`);
  }
  if (code === 'ECONNRESET' || code === 'EPIPE') return closedByPeer(address);
  return new WireError('network', address, `network error (${code || messageOf(error)})`);
}

export function closedByPeer(address: Address): WireError {
  return new WireError('closed', address, 'the broker closed the connection');
}
