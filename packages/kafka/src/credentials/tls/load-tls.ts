import { type ConnectionOptions, createSecureContext } from 'node:tls';
import { UserError } from '@tideline/core';
import type { ClientProperties } from '../client-properties';
import { readSmallFile } from '../files/small-file';
import { handshakeSettings } from './handshake-settings';
import { loadIdentity } from './identity';
import { trustedAt, trustedIn } from './trust';

export interface Tls {
  options: ConnectionOptions;
  /** Of the client's certificate. */
  subject: string | null;
}

export async function loadTls(properties: ClientProperties): Promise<Tls> {
  const identity = await loadIdentity(properties);
  const ca = await loadTrust(properties);
  const revoked = properties.get('ssl.crl.location');
  const options: ConnectionOptions = {
    ...handshakeSettings(properties),
    // As in Java, any certificate of the store is an anchor: an issuing authority, or the broker's own.
    ...(ca.length > 0 && { ca, allowPartialTrustChain: true }),
    ...(identity && { key: identity.key, cert: identity.cert }),
    ...(revoked && { crl: await readSmallFile(properties.locate(revoked), 'ssl.crl.location') }),
    rejectUnauthorized:
      properties.choice('enable.ssl.certificate.verification', ['true', 'false']) !== 'false',
    ...(skipsHostName(properties) && { checkServerIdentity: () => undefined }),
  };
  try {
    createSecureContext(options);
  } catch (error) {
    throw new UserError(`The ssl settings cannot be used: ${(error as Error).message}`);
  }
  return { options, subject: identity?.subject ?? null };
}

/** Empty leaves it to the public authorities that Node knows. */
async function loadTrust(properties: ClientProperties): Promise<string[]> {
  const trusted: string[] = [];
  for (const name of ['ssl.truststore.location', 'ssl.ca.location'] as const) {
    const path = properties.get(name);
    // librdkafka's word for the system's authorities.
    if (path === undefined || path === 'probe') continue;
    trusted.push(
      ...(await trustedAt(name, properties.locate(path), properties.get('ssl.truststore.password'))),
    );
  }
  for (const name of ['ssl.truststore.certificates', 'ssl.ca.pem'] as const) {
    const pem = properties.get(name);
    if (pem !== undefined) trusted.push(...(await trustedIn(name, Buffer.from(pem))));
  }
  return trusted;
}

/** Java turns the check off with an empty value, and librdkafka with `none`. */
function skipsHostName(properties: ClientProperties): boolean {
  const key = 'ssl.endpoint.identification.algorithm';
  return properties.isEmpty(key) || properties.choice(key, ['https', 'none']) === 'none';
}
