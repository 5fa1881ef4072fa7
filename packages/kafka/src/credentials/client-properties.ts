import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type ClusterSettings, UserError } from '@tideline/core';
import { parseClientFile } from './files/client-file';
import { fillPlaceholders } from './files/config-providers';
import { readSmallFile } from './files/small-file';
import { isKnown, isUnsupported, type Key, keyOf } from './known-keys';

/** Neither format has comments after a value. In these a "#" is a mistake; in a password or path it is text. */
const PLAIN_WORDS = ['bootstrap.servers', 'security.protocol', 'sasl.mechanism', 'sasl.username'];

const QUOTED = /^(["'])(.*)\1$/s;
const SECRET_KEY = /password$|secret$/;
/** What vendors' consoles and guides leave to be filled in: `{{ CLUSTER_API_KEY }}`, or `<CLUSTER API KEY>`. */
const BLANK = /\{\{ *[A-Z_]{4,} *\}\}|<[A-Z]+([ _][A-Z]+)+>/;

/** A cluster's client settings, from its file and its `properties` together. */
export class ClientProperties {
  constructor(
    private readonly values: ReadonlyMap<string, string>,
    private readonly file: string | null,
  ) {}

  get keys(): string[] {
    return [...this.values.keys()];
  }

  /** An empty value counts as not set. */
  get(key: Key): string | undefined {
    return this.values.get(key) || undefined;
  }

  isEmpty(key: Key): boolean {
    return this.values.get(key) === '';
  }

  /** One of `choices`, in any letter case. */
  choice<Choice extends string>(key: Key, choices: readonly Choice[]): Choice | undefined {
    const value = this.get(key);
    if (value === undefined) return undefined;
    const chosen = choices.find((choice) => choice.toLowerCase() === value.toLowerCase());
    if (chosen) return chosen;
    throw new UserError(`${key}=${firstWord(value)} is not supported; use one of ${choices.join(', ')}`);
  }

  /** A relative path counts from the working directory, as for Kafka's tools, or else from beside the file. */
  locate(path: string): string {
    return this.file === null || existsSync(path) ? resolve(path) : resolve(dirname(this.file), path);
  }
}

/** For quoting a key or value in an error: a lost "=" or a stray backslash may have joined a secret to it. */
export function firstWord(value: string): string {
  const word = /^[^\s=]{0,120}/.exec(value)?.[0] ?? '';
  return word === value ? word : `${word}…`;
}

export async function loadClientProperties(settings: ClusterSettings): Promise<ClientProperties> {
  const { commandConfig: file } = settings;
  const values = normalize(
    file === null ? [] : parseClientFile(await readSmallFile(file, 'The client file'), file),
  );
  const overrides = normalize(Object.entries(settings.properties));
  if (overrides.has('sasl.jaas.config'))
    for (const key of ['sasl.username', 'sasl.password']) values.delete(key);
  for (const [key, value] of overrides) values.set(key, value);

  for (const [key, value] of values) {
    // Files that were dumped from a running client spell an unset value as null.
    if (isUnsupported(key) && !['', 'null', 'false'].includes(value)) {
      throw new UserError(`The security setting ${firstWord(key)} is not supported`);
    }
    if (PLAIN_WORDS.includes(key) && /\s[#;]/.test(value)) {
      throw new UserError(`${key} is followed by a comment, which must have a line of its own`);
    }
    if (!isKnown(key)) continue;
    if (BLANK.test(value)) throw new UserError(`${key} still holds the template's blank; fill it in`);
    values.set(key, await fillPlaceholders(values, key));
  }
  return new ClientProperties(values, file);
}

/**
 * People quote values as they would in a shell or in code. A password's quotes may be part of it, so they go only
 * where the settings quote a value that cannot hold any.
 */
function normalize(written: readonly [string, string][]): Map<string, string> {
  const entries = written.map(([key, value]) => [keyOf(key), value.trim()] as const);
  const quotesAll = entries.some(([key, value]) => PLAIN_WORDS.includes(key) && QUOTED.test(value));
  return new Map(
    entries.map(([key, value]) => [
      key,
      quotesAll || !SECRET_KEY.test(key) ? value.replace(QUOTED, '$2') : value,
    ]),
  );
}
