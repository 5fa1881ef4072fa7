import { createPrivateKey } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import tls from 'node:tls';
import type { PostgresParameters } from './postgres-url';

const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'];

/** Where libpq looks for a file that is not named. */
function inHome(name: string): string {
  return join(homedir(), '.postgresql', name);
}

/** Unless told, Next's build takes such a path to be any file of the web app, and ships them all. */
function exists(path: string): boolean {
  return existsSync(/* turbopackIgnore: true */ path);
}

function read(parameter: string, path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Error(`the ${parameter} file ${path} ${isAbsent ? 'does not exist' : 'cannot be read'}`);
  }
}

function readCertificates(parameter: string, path: string): Buffer {
  const pem = read(parameter, path);
  if (!pem.includes('CERTIFICATE-----'))
    throw new Error(`the ${parameter} file ${path} has no PEM certificate`);
  return pem;
}

function systemAuthorities(): (string | Buffer)[] {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS = '' } = process.env;
  const files = [...(SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_BUNDLES), NODE_EXTRA_CA_CERTS].filter(exists);
  return [...tls.rootCertificates, ...files.map((file) => readFileSync(file))];
}

function revocationLists({ sslcrl, sslcrldir }: PostgresParameters): string[] {
  const inFolder = sslcrldir && exists(sslcrldir) ? readdirSync(sslcrldir) : [];
  const hashed = inFolder.filter((name) => /\.r\d+$/.test(name)).map((name) => join(sslcrldir ?? '', name));
  return [sslcrl || (sslcrldir ? '' : inHome('root.crl')), ...hashed]
    .filter(exists)
    .flatMap((file) => String(read('sslcrl', file)).match(/-+BEGIN X509 CRL.*?END X509 CRL-+/gs) ?? []);
}

function clientIdentity(settings: PostgresParameters): tls.SecureContextOptions {
  const certificateFile = settings.sslcert || inHome('postgresql.crt');
  if (settings.sslcertmode === 'disable' || !exists(certificateFile)) return {};
  const cert = readCertificates('sslcert', certificateFile);
  const keyFile = settings.sslkey || inHome('postgresql.key');
  const key = read('sslkey', keyFile);
  try {
    const format = key.includes('-----BEGIN') ? 'pem' : 'der';
    const opened = createPrivateKey({ key, format, type: 'pkcs8', passphrase: settings.sslpassword ?? '' });
    return { cert, key: opened.export({ format: 'pem', type: 'pkcs8' }) };
  } catch {
    throw new Error(`the sslkey file ${keyFile} holds no key, or needs another sslpassword`);
  }
}

/** libpq also finds an address where Node looks only for names. */
function checkName(host: string, certificate: tls.PeerCertificate): Error | undefined {
  const names = certificate.subjectaltname?.split(', ') ?? [];
  const isCommonName = certificate.subject?.CN === host && !names.some((name) => name.startsWith('IP '));
  if (isIP(host) && (isCommonName || names.includes(`DNS:${host}`))) return undefined;
  return tls.checkServerIdentity(host, certificate);
}

/**
 * By libpq's rules: every mode checks the signature if there is a file of authorities, and `verify-full` the name too.
 * Where a mode that verifies has no such file, libpq gives up. Here the system's authorities serve, with the name
 * checked, since they sign for anyone.
 */
export function tlsOptions(settings: PostgresParameters, host: string): tls.ConnectionOptions {
  const { sslmode, sslrootcert } = settings;
  const mustVerify = sslmode === 'verify-ca' || sslmode === 'verify-full';
  const rootFile = sslrootcert || inHome('root.crt');
  const bySystem = sslrootcert === 'system' || (mustVerify && !sslrootcert && !exists(rootFile));
  const verifies = bySystem || mustVerify || exists(rootFile);
  const trust = verifies && {
    ca: bySystem ? systemAuthorities() : readCertificates('sslrootcert', rootFile),
    crl: revocationLists(settings),
  };
  return {
    secureContext: tls.createSecureContext({
      ...trust,
      ...clientIdentity(settings),
      minVersion: settings.ssl_min_protocol_version as tls.SecureVersion | undefined,
      maxVersion: settings.ssl_max_protocol_version as tls.SecureVersion | undefined,
    }),
    rejectUnauthorized: verifies,
    ...(isIP(host) ? {} : { servername: host }),
    checkServerIdentity: (_, certificate) =>
      bySystem || sslmode === 'verify-full' ? checkName(host, certificate) : undefined,
  };
}
