import { UserError } from '@tideline/core';

/** libpq's parameters that Tideline acts on, each with the variable that stands in for it. */
export const VARIABLES = {
  host: 'PGHOST',
  hostaddr: 'PGHOSTADDR',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  passfile: 'PGPASSFILE',
  service: 'PGSERVICE',
  options: 'PGOPTIONS',
  application_name: 'PGAPPNAME',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  channel_binding: 'PGCHANNELBINDING',
  require_auth: 'PGREQUIREAUTH',
  gssencmode: 'PGGSSENCMODE',
  sslmode: 'PGSSLMODE',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcrl: 'PGSSLCRL',
  sslcrldir: 'PGSSLCRLDIR',
  sslcert: 'PGSSLCERT',
  sslcertmode: 'PGSSLCERTMODE',
  sslkey: 'PGSSLKEY',
  sslpassword: null,
  ssl_min_protocol_version: 'PGSSLMINPROTOCOLVERSION',
  ssl_max_protocol_version: 'PGSSLMAXPROTOCOLVERSION',
} as const;

export type PostgresParameters = Partial<Record<keyof typeof VARIABLES, string>>;

/** They tune another client, and decide neither where a connection leads nor how it is guarded. */
const IGNORED =
  /^(keepalives\w*|tcp_user_timeout|client_encoding|fallback_application_name|load_balance_hosts|m(in|ax)_protocol_version|sslsni|sslcompression|krbsrvname|gsslib|gssdelegation|pgbouncer|uselibpqcompat)$/;

/**
 * libpq's grammar, which `URL` does not read: it has lists of hosts, a user without a host, `#` and `?` in a password,
 * and `+` for itself.
 */
const URL_PARTS =
  /^\w+:\/\/(?:(?![^@/]*\?[a-z_]+=)(?<user>[^:/?]*)(?::(?<password>[^@/]*(?:@[^@/?]*)*))?@)?(?<hosts>[^/?]*)(?<path>\/[^?]*)?(?:\?(?<query>.*))?$/s;
const HOST_AND_PORT = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(\d*))?$/;

/** It quotes nothing: an unescaped `/` spills the rest of a password into the other parts. */
function invalid(): UserError {
  return new UserError(
    'The PostgreSQL URL is not valid. Percent-encode characters such as / @ % in its password.',
  );
}

function decode(text = ''): string {
  try {
    if (!/\0|%00/.test(text)) return decodeURIComponent(text);
  } catch {}
  throw invalid();
}

/** As libpq names it. A misspelt name is refused, or `sslmod=verify-full` would quietly verify nothing. */
export function toParameter(name: string, value: string): PostgresParameters {
  if (Object.hasOwn(VARIABLES, name)) return { [name]: value };
  if (IGNORED.test(name)) return {};
  if (/^(ssl=true|requiressl=1)$/.test(`${name}=${value}`)) return { sslmode: 'require' };
  if (name === 'requiressl') return { sslmode: 'prefer' };
  if (name === 'schema') {
    throw new UserError('The PostgreSQL URL takes no schema=NAME; use options=-csearch_path%3DNAME.');
  }
  throw new UserError(`Tideline does not take the PostgreSQL parameter ${JSON.stringify(name)}.`);
}

function parseQuery(query: string): PostgresParameters[] {
  try {
    return query
      .split('&')
      .filter(Boolean)
      .map((pair) => {
        const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
        if (name === undefined) throw invalid();
        return toParameter(decode(name), decode(value));
      });
  } catch (error) {
    throw query.includes('@') ? invalid() : error;
  }
}

/** `label` is safe to print, and `passwords` are what no message may hold. */
export function parsePostgresUrl(url: string): {
  label: string;
  parameters: PostgresParameters;
  passwords: string[];
} {
  // A secret that `echo` made ends in a line break.
  const { user, password, hosts = '', path = '', query = '' } = URL_PARTS.exec(url.trimEnd())?.groups ?? {};
  const addresses = hosts.split(',').map((address) => HOST_AND_PORT.exec(address));
  if (`${hosts}${path}`.includes('@') || addresses.includes(null)) throw invalid();
  const parts = {
    user: decode(user),
    password: decode(password),
    host: addresses.map((address) => decode(address?.[1] ?? address?.[2])).join(),
    port: addresses.map((address) => address?.[3]).join(),
    dbname: decode(path.slice(1)),
  };
  const given = Object.fromEntries(Object.entries(parts).filter(([, value]) => value !== ''));
  const parameters: PostgresParameters = Object.assign(given, ...parseQuery(query));
  // After a wrong separator, a password would be printed as a part of the database's name, the user's or a file's.
  if (
    Object.entries(parameters).some(([name, value]) => !name.endsWith('password') && /password=/i.test(value))
  ) {
    throw new UserError('The PostgreSQL URL is not valid. Put ? before its parameters, and & between them.');
  }
  const passwords = [password, parameters.password, parameters.sslpassword];
  return {
    label: `postgresql://${hosts}${path}`,
    parameters,
    passwords: [...new Set(passwords)].filter((text): text is string => Boolean(text)),
  };
}
