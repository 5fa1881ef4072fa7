import { X509Certificate } from 'node:crypto';
import { attempt } from '../attempt';

export interface StoreSource {
  /** The setting that it came from, for messages. */
  name: string;
  bytes: Buffer;
  password?: string;
  keyPassword?: string;
  /** A trust store's keys are left locked. */
  wantKeys: boolean;
}

export interface Pems {
  certificates: string[];
  keys: string[];
}

/** Blocks are wrapped anew, since PEM inside a properties file arrives on one line. */
export function fromPem(text: string): Pems {
  const pems: Pems = { certificates: [], keys: [] };
  for (const block of text.replaceAll('\\n', '\n').split('-----BEGIN ').slice(1)) {
    const [label = '', body = ''] = block.split('-----', 2);
    const cipher = /DEK-Info: *(\S+)/.exec(body);
    const headers = cipher ? `Proc-Type: 4,ENCRYPTED\nDEK-Info: ${cipher[1]}\n\n` : '';
    const base64 = body.slice(cipher ? cipher.index + cipher[0].length : 0).replace(/\s/g, '');
    const pem = wrapPem(label, base64, headers);
    if (label.endsWith('CERTIFICATE')) pems.certificates.push(pem);
    else if (label.endsWith('PRIVATE KEY')) pems.keys.push(pem);
  }
  return pems;
}

export function fromDerCertificate(bytes: Buffer): Pems | null {
  try {
    return { certificates: [new X509Certificate(bytes).toString()], keys: [] };
  } catch {
    return null;
  }
}

export async function fromJks({
  bytes,
  name,
  password = '',
  keyPassword,
  wantKeys,
}: StoreSource): Promise<Pems> {
  const { default: jks } = await import('jks-js');
  const entries = attempt(
    () => jks.parseJks(bytes, password),
    `${name}: the JKS store's password is wrong, or the file is damaged`,
  );
  const certificates = entries.flatMap((entry) => ('chain' in entry ? entry.chain : entry.cert));
  const unlock = (key: Buffer): string =>
    attempt(
      () => jks.decrypt(key, keyPassword ?? password),
      `${name}: ssl.key.password does not unlock its key`,
    );
  return {
    certificates: certificates.map(({ value }) => toPem('CERTIFICATE', value)),
    keys: wantKeys
      ? entries.flatMap((entry) => ('chain' in entry ? [entry.protectedPrivateKey] : [])).map(unlock)
      : [],
  };
}

/** Not Node's own `pfx`, which takes no trust store and refuses the RC2 that older keytools write. */
export async function fromPkcs12({ bytes, name, password, keyPassword }: StoreSource): Promise<Pems> {
  const forge = (await import('node-forge')).default;
  const { asn1, pkcs12, pki } = forge;
  mendPasswordEncoding(forge);
  const { safeContents } = attempt(
    () => pkcs12.pkcs12FromAsn1(asn1.fromDer(bytes.toString('latin1')), password ?? keyPassword ?? ''),
    `${name}: the PKCS12 store's password is ${password ? 'wrong' : 'missing'}, or the file is damaged`,
  );
  const pems: Pems = { certificates: [], keys: [] };
  for (const bag of safeContents.flatMap(({ safeBags }) => safeBags)) {
    // The library parses only RSA, and leaves other kinds as they came.
    const der = (): Buffer => Buffer.from(asn1.toDer(bag.asn1).getBytes(), 'latin1');
    if (bag.type === pki.oids.certBag) {
      pems.certificates.push(bag.cert ? pki.certificateToPem(bag.cert) : toPem('CERTIFICATE', der()));
    } else {
      pems.keys.push(bag.key ? pki.privateKeyToPem(bag.key) : toPem('PRIVATE KEY', der()));
    }
  }
  return pems;
}

type CipherFor = (oid: string, parameters: unknown, password: string) => unknown;
let libraryCipherFor: CipherFor | undefined;

/**
 * One store takes its password in two forms: UTF-16 for its checksum and the older ciphers, and UTF-8 for AES. The
 * library gives AES the password as Latin-1, which is right only for ASCII.
 */
function mendPasswordEncoding(forge: object): void {
  const { pbe } = forge as { pbe: { getCipherForPBES2: CipherFor } };
  libraryCipherFor ??= pbe.getCipherForPBES2;
  const cipherFor = libraryCipherFor;
  pbe.getCipherForPBES2 = (oid, parameters, password) =>
    cipherFor(oid, parameters, Buffer.from(password).toString('latin1'));
}

function toPem(label: string, der: Buffer): string {
  return wrapPem(label, der.toString('base64'));
}

function wrapPem(label: string, base64: string, headers = ''): string {
  return `-----BEGIN ${label}-----\n${headers}${base64.match(/.{1,64}/g)?.join('\n')}\n-----END ${label}-----\n`;
}
