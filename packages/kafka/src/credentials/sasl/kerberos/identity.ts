import { UserError } from '@tideline/core';
import type { ClientProperties } from '../../client-properties';
import { isLibrdkafkaKey } from '../../files/client-file';
import { readSmallFile } from '../../files/small-file';
import { allowOptions, type Jaas } from '../jaas';
import { javaOption, readJaasFile } from './java-options';

export const KERBEROS_MODULE = 'Krb5LoginModule';

const OPTIONS =
  /^(useKeyTab|keyTab|principal|useTicketCache|ticketCache|serviceName|storeKey|renewTGT|renewTicket|doNotPrompt|refreshKrb5Config|isInitiator|client|debug)$/i;
const KEYTAB_MAGIC = 0x0502;
/** Of Kafka's clients and librdkafka alike. */
const DEFAULT_RENEWAL_MS = '60000';
const LONGEST_RENEWAL_MS = 86_400_000;

export interface KerberosIdentity {
  /** The first part of the brokers' principals. */
  service: string;
  /** Without one, the first in the keytab or the cache's own. */
  principal: string | undefined;
  /** What tells the system's Kerberos library where the keys or the tickets are. */
  variables: Record<string, string | undefined>;
  /** How often a cache's ticket is renewed. 0 for never, as with a keytab, from which new ones are made. */
  renewEveryMs: number;
}

export function asksForKerberos(properties: ClientProperties, jaas: Jaas | null): boolean {
  if (jaas) return jaas.module === KERBEROS_MODULE;
  if (properties.get('sasl.username') !== undefined) return false;
  return (
    properties.keys.some((key) => key.startsWith('sasl.kerberos.')) ||
    javaOption('java.security.auth.login.config') !== undefined
  );
}

export async function loadKerberosIdentity(
  properties: ClientProperties,
  inline: Jaas | null,
): Promise<KerberosIdentity> {
  const jaas = inline ?? (await jaasOfTools(properties));
  allowOptions(jaas, OPTIONS);
  const options = new Map(Array.from(jaas?.options ?? [], ([name, value]) => [name.toLowerCase(), value]));
  const usesKeytab = options.get('usekeytab')?.toLowerCase();
  const keytab =
    properties.get('sasl.kerberos.keytab') ?? (usesKeytab === 'false' ? undefined : options.get('keytab'));
  if (usesKeytab === 'true' && !keytab) throw new UserError('useKeyTab=true needs keyTab="PATH"');
  const service = properties.get('sasl.kerberos.service.name') ?? options.get('servicename') ?? 'kafka';
  const KRB5_CONFIG = await realmsFile();
  if (!keytab) {
    const KRB5CCNAME = options.get('ticketcache') ?? process.env.KRB5CCNAME;
    // librdkafka's principal is only for a keytab.
    const principal = options.get('principal');
    return {
      service,
      principal,
      variables: { KRB5_CONFIG, KRB5CCNAME },
      renewEveryMs: renewalMs(properties),
    };
  }
  const path = properties.locate(keytab.replace(/^file:/i, ''));
  await checkKeytab(path);
  return {
    service,
    principal: properties.get('sasl.kerberos.principal') ?? options.get('principal'),
    // A cache of its own, so that the user's tickets are neither used nor replaced.
    variables: { KRB5_CONFIG, KRB5_CLIENT_KTNAME: `FILE:${path}`, KRB5CCNAME: 'MEMORY:tideline' },
    renewEveryMs: 0,
  };
}

async function jaasOfTools(properties: ClientProperties): Promise<Jaas | null> {
  const path = javaOption('java.security.auth.login.config');
  if (!path || properties.keys.some(isLibrdkafkaKey)) return null;
  const jaas = await readJaasFile(path);
  if (jaas.module === KERBEROS_MODULE) return jaas;
  throw new UserError(`${path} names ${jaas.module}, which is not supported with GSSAPI`);
}

/** The library passes over what it cannot read, and would then seek the realm in DNS. A list may name absent files. */
async function realmsFile(): Promise<string | undefined> {
  const paths = process.env.KRB5_CONFIG || javaOption('java.security.krb5.conf');
  if (!paths || paths.includes(':')) return paths;
  const text = (await readSmallFile(paths, 'The Kerberos config')).toString();
  if (/\0|^\ufeff\[/.test(text)) {
    throw new UserError(`Kerberos cannot read ${paths}; save it as UTF-8 without a byte order mark`);
  }
  return paths;
}

async function checkKeytab(path: string): Promise<void> {
  const bytes = await readSmallFile(path, 'The keytab');
  if (bytes.length > 2 && bytes.readUInt16BE() === KEYTAB_MAGIC) return;
  const hint = bytes.toString('latin1').startsWith('BQI') ? '; it is still in base64' : '';
  throw new UserError(`${path} is not a keytab, or is empty${hint}`);
}

function renewalMs(properties: ClientProperties): number {
  const key = 'sasl.kerberos.min.time.before.relogin';
  const text = properties.get(key) ?? DEFAULT_RENEWAL_MS;
  if (!/^\d+$/.test(text)) throw new UserError(`${key} must be a number of milliseconds`);
  return Math.min(Number(text), LONGEST_RENEWAL_MS);
}
