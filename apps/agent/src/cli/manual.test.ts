import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configJsonSchema, hashPassword, hashToken, loadConfig, newToken } from '@tideline/config';
import { temporaryFolder } from '@tideline/testing';
import type { Command } from 'commander';
import { expect, it } from 'vitest';
import { buildProgram } from './program';

const DOCS = new URL('../../../../docs/', import.meta.url);
const PAGES = readdirSync(DOCS, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));

function page(name: string): string {
  return readFileSync(new URL(name, DOCS), 'utf8');
}

function wordsOf(command: Command, path: string): string[] {
  const flags = command.options.filter(({ hidden }) => !hidden).map(({ long }) => `${long}`);
  return [path, ...flags, ...command.commands.flatMap((one) => wordsOf(one, `${path} ${one.name()}`))];
}

it('names every command and flag in the manual', () => {
  const manual = PAGES.map(page).join();
  expect(wordsOf(buildProgram(), 'tideline').filter((words) => !manual.includes(words))).toEqual([]);
});

it('publishes the present JSON Schema of the config', () => {
  expect(JSON.parse(page('tideline.schema.json'))).toEqual(configJsonSchema());
});

/** The other YAML in the manual is for Kubernetes and Prometheus. */
const CONFIG_EXAMPLES = PAGES.flatMap((name) =>
  Array.from(page(name).matchAll(/```yaml\n(?!apiVersion|scrape_configs)(.*?)```/gs), ([, text], index) => ({
    name: `${index + 1} of ${name}`,
    text: text!,
  })),
);

const SECRETS: Record<string, string> = {
  DATABASE_URL: 'postgresql://db/tideline',
  WEBHOOK_SECRET: `whsec_${'a'.repeat(32)}`,
  BOT_TOKEN: '1:a',
};

it.each(CONFIG_EXAMPLES)('accepts config example $name', async ({ text }) => {
  const directory = temporaryFolder();
  const filledIn = text
    .replace('scrypt1:…', await hashPassword('a password'))
    .replace('sha256:…', hashToken(newToken()))
    .replace(/\{ file: \S+ \}/g, '{ file: secret }');
  writeFileSync(join(directory, 'secret'), newToken());
  writeFileSync(join(directory, 'example.yaml'), filledIn);
  const variables = Array.from(text.matchAll(/\{ env: (\w+) \}/g), ([, name]) => [
    name,
    'https://example.com',
  ]);
  const env = { ...Object.fromEntries(variables), ...SECRETS };
  expect(loadConfig({ config: 'example.yaml' }, { directory, env }).file).toBe(
    join(directory, 'example.yaml'),
  );
});

function anchorsOf(file: URL): string[] {
  return Array.from(
    readFileSync(file, 'utf8').matchAll(/^#+ (.+)$/gm),
    ([, heading]) =>
      `#${heading!
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')}`,
  );
}

function linksOf(name: string): string[] {
  return Array.from(page(name).matchAll(/(?:\]\(|src=")(?!https?:)([^)"]+)/g), ([, link]) => link!);
}

it('lists every page in the README', () => {
  const listed = linksOf('../README.md');
  expect(PAGES.filter((name) => !listed.includes(`docs/${name}`))).toEqual([]);
});

it.each(['../README.md', '../CHANGELOG.md', ...PAGES])('has no broken link in %s', (name) => {
  const broken = linksOf(name).filter((link) => {
    const target = new URL(link, new URL(name, DOCS));
    return !existsSync(target) || (target.hash !== '' && !anchorsOf(target).includes(target.hash));
  });
  expect(broken).toEqual([]);
});
