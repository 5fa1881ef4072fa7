import type { X509Certificate } from 'node:crypto';
import { UserError } from '@tideline/core';
import type { ClientProperties } from '../client-properties';
import { readSmallFile } from '../files/small-file';
import { type KeyStore, openKeyStore } from './key-store';

const FILE_KEYS = ['ssl.keystore.location', 'ssl.key.location', 'ssl.certificate.location'] as const;
const INLINE_KEYS = [
  'ssl.keystore.key',
  'ssl.keystore.certificate.chain',
  'ssl.key.pem',
  'ssl.certificate.pem',
] as const;

export interface Identity {
  key: string;
  /** The client's certificate, then its issuers. */
  cert: string;
  /** As Kafka writes it in a principal. */
  subject: string;
}

/** The client's key and certificate for mutual TLS, from whichever settings hold them; null if none does. */
export async function loadIdentity(properties: ClientProperties): Promise<Identity | null> {
  const password = properties.get('ssl.keystore.password');
  const keyPassword = properties.get('ssl.key.password');
  const stores = new Map<string, KeyStore>();
  for (const name of [...FILE_KEYS, ...INLINE_KEYS]) {
    const value = properties.get(name);
    if (value === undefined) continue;
    const bytes = name.endsWith('.location')
      ? await readSmallFile(properties.locate(value), name)
      : Buffer.from(value);
    stores.set(name, await openKeyStore({ name, bytes, password, keyPassword, wantKeys: true }));
  }
  if (stores.size === 0) return null;

  const identity = identityIn([...stores.values()]);
  if (identity) return identity;
  const hasKey = [...stores.values()].some(({ keys }) => keys.length > 0);
  // Files often name one store for both uses; with no key in it, Java too connects without a certificate.
  if (!hasKey && stores.size === 1 && stores.has('ssl.keystore.location')) return null;
  const lacking = hasKey ? 'no certificate that matches the private key' : 'no private key';
  throw new UserError(`There is ${lacking} in ${[...stores.keys()].join(' or ')}`);
}

/** The first key that has its certificate among the stores. */
export function identityIn(stores: readonly KeyStore[]): Identity | null {
  const certificates = stores.flatMap((store) => store.certificates);
  for (const key of stores.flatMap((store) => store.keys)) {
    const own = certificates.find((certificate) => certificate.checkPrivateKey(key));
    if (!own) continue;
    return {
      key: key.export({ type: 'pkcs8', format: 'pem' }).toString(),
      cert: chainOf(own, certificates).join(''),
      subject: (own.subject ?? '').split('\n').reverse().join(','),
    };
  }
  return null;
}

function chainOf(own: X509Certificate, candidates: readonly X509Certificate[]): X509Certificate[] {
  const chain = [own];
  for (const certificate of chain) {
    const issuer = candidates.find((other) => !chain.includes(other) && certificate.checkIssued(other));
    if (issuer) chain.push(issuer);
  }
  return chain;
}
