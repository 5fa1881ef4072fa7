import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type PostgresParameters, parsePostgresUrl, toParameter, VARIABLES } from './postgres-url';

const CHOICES: { [Name in keyof PostgresParameters]: string[] } = {
  sslmode: ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'],
  sslnegotiation: ['postgres', 'direct'],
  sslcertmode: ['disable', 'allow', 'require'],
  channel_binding: ['disable', 'prefer', 'require'],
  gssencmode: ['disable', 'prefer'],
  target_session_attrs: ['any', 'read-write', 'read-only', 'primary', 'standby', 'prefer-standby'],
};

function linesOf(file: string): string[] {
  return existsSync(file) ? readFileSync(file, 'utf8').split(/\r?\n/) : [];
}

function readService(name: string): PostgresParameters {
  const { PGSERVICEFILE, PGSYSCONFDIR = '/etc/postgresql-common' } = process.env;
  const files = [PGSERVICEFILE || join(homedir(), '.pg_service.conf'), join(PGSYSCONFDIR, 'pg_service.conf')];
  const lines = files.flatMap(linesOf).map((line) => line.trim());
  if (!lines.includes(`[${name}]`)) throw new Error(`service ${name} is not in ${files.join(' or ')}`);
  const parameters: PostgresParameters = {};
  for (const line of lines.slice(lines.indexOf(`[${name}]`) + 1)) {
    if (line.startsWith('[')) break;
    const [, key, value = ''] = /^(\w+)=(.*)/.exec(line) ?? [];
    if (key) Object.assign(parameters, toParameter(key, value));
  }
  return parameters;
}

/** As in `psql`, the URL wins over its service, and that over the `PG…` variables. */
export function settingsOf(url: string): PostgresParameters {
  const fromVariables: PostgresParameters = Object.fromEntries(
    Object.entries(VARIABLES).flatMap(([name, variable]) =>
      variable && process.env[variable] ? [[name, process.env[variable]]] : [],
    ),
  );
  const { parameters } = parsePostgresUrl(url);
  const service = parameters.service ?? fromVariables.service;
  const settings = { ...fromVariables, ...(service ? readService(service) : {}), ...parameters };
  // Hosting services give Node's programs this name for it.
  if (settings.sslmode === 'no-verify') settings.sslmode = 'require';
  if (settings.sslrootcert === 'system') settings.sslmode ??= 'verify-full';
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = settings[name as keyof PostgresParameters];
    if (value !== undefined && !choices.includes(value))
      throw new Error(`${name} must be one of ${choices.join(', ')}`);
  }
  return settings;
}

/** `login` is the host, port, database and user, as a line of the password file begins. */
export function passwordFor({ password, passfile }: PostgresParameters, login: readonly string[]): string {
  if (password) return password;
  for (const line of linesOf(passfile || join(homedir(), '.pgpass'))) {
    const fields = [...`${line}:`.matchAll(/((?:\\.|[^:\\])*):/g)].map(([, field = '']) => field);
    const texts = fields.map((field) => field.replace(/\\(.)/g, '$1'));
    const matches = login.every((part, index) => fields[index] === '*' || texts[index] === part);
    if (matches && texts[login.length]) return texts[login.length] ?? '';
  }
  throw new Error('the server asks for a password, and the URL, PGPASSWORD and the password file have none');
}
