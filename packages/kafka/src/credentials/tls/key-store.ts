import { createHash, createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { UserError } from '@tideline/core';
import { attempt } from '../attempt';
import { decodeJavaText } from '../files/small-file';
import {
  fromDerCertificate,
  fromJks,
  fromPem,
  fromPkcs12,
  type Pems,
  type StoreSource,
} from './store-formats';

export interface KeyStore {
  certificates: X509Certificate[];
  keys: KeyObject[];
}

const JKS_MAGIC = 'feedfeed';
const JCEKS_MAGIC = 'cececece';
const DER_SEQUENCE = 0x30;
const REMEMBERED_STORES = 64;

/** Opening PKCS12 takes up to a second by design, and stores are read for every new connection. */
const opened = new Map<string, KeyStore>();

/** Opens a JKS, PKCS12, PEM or DER store, told apart by content and never by its name or declared type. */
export async function openKeyStore(source: StoreSource): Promise<KeyStore> {
  const digest = createHash('sha256')
    .update(JSON.stringify([source.password, source.keyPassword, source.wantKeys]))
    .update(source.bytes)
    .digest('hex');
  const store = opened.get(digest) ?? parse(await extractPems(source), source);
  if (opened.size >= REMEMBERED_STORES) opened.clear();
  opened.set(digest, store);
  return store;
}

async function extractPems(source: StoreSource): Promise<Pems> {
  const { bytes, name } = source;
  const magic = bytes.subarray(0, 4).toString('hex');
  if (magic === JKS_MAGIC) return fromJks(source);
  if (magic === JCEKS_MAGIC)
    throw new UserError(`${name} is a JCEKS store; convert it to PKCS12 with keytool`);
  const text = decodeJavaText(bytes);
  if (text.includes('-----BEGIN ')) return fromPem(text);
  if (bytes[0] !== DER_SEQUENCE) throw new UserError(`${name} is not a JKS, PKCS12 or PEM store`);
  return fromDerCertificate(bytes) ?? fromPkcs12(source);
}

function parse({ certificates, keys }: Pems, source: StoreSource): KeyStore {
  const { name, wantKeys, keyPassword, password } = source;
  const parseKey = (key: string): KeyObject =>
    attempt(
      () => createPrivateKey({ key, passphrase: keyPassword ?? password ?? '' }),
      key.includes('ENCRYPTED')
        ? `${name}: ssl.key.password does not unlock its key`
        : `${name} has a damaged key`,
    );
  return {
    certificates: certificates.map((pem) =>
      attempt(() => new X509Certificate(pem), `${name} has a damaged certificate`),
    ),
    keys: wantKeys ? keys.map(parseKey) : [],
  };
}
