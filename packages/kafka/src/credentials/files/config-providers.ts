import { join } from 'node:path';
import { UserError } from '@tideline/core';
import { parseClientFile } from './client-file';
import { decodeJavaText, readSmallFile } from './small-file';

type Provider = (path: string, key: string) => Promise<string | undefined>;

const PLACEHOLDER = /\$\{([^${}:]+):(?:([^${}:]*):)?([^${}]*)\}/g;

const PROVIDERS = new Map<string, Provider>([
  ['EnvVarConfigProvider', async (_path, key) => process.env[key]],
  [
    'FileConfigProvider',
    async (path, key) =>
      new Map(parseClientFile(await readSmallFile(path, 'The secrets file'), path)).get(key),
  ],
  [
    'DirectoryConfigProvider',
    async (path, key) => decodeJavaText(await readSmallFile(join(path, key), 'The secret')),
  ],
]);

/**
 * Fills in `${provider:[path:]key}` as Kafka's clients do: only for the providers that `config.providers`
 * declares. Any other `$` is plain text.
 */
export async function fillPlaceholders(values: ReadonlyMap<string, string>, key: string): Promise<string> {
  const declared = values.get('config.providers')?.split(',') ?? [];
  const value = values.get(key) ?? '';
  let filled = '';
  let copiedTo = 0;
  for (const match of value.matchAll(PLACEHOLDER)) {
    const [placeholder, name = '', path = '', variable = ''] = match;
    if (!declared.some((candidate) => candidate.trim() === name)) continue;
    const classKey = `config.providers.${name.toLowerCase()}.class`;
    const provider = PROVIDERS.get(values.get(classKey)?.split('.').at(-1) ?? '');
    if (!provider) throw new UserError(`${classKey} must be one of ${[...PROVIDERS.keys()].join(', ')}`);
    const found = await provider(path, variable);
    if (found === undefined) throw new UserError(`${key} refers to ${placeholder}, which is not set`);
    filled += value.slice(copiedTo, match.index) + found;
    copiedTo = match.index + placeholder.length;
  }
  return (filled + value.slice(copiedTo)).trim();
}
