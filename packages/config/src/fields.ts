import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { formatDuration, parseBytes, parseDuration, UserError } from '@tideline/core';
import { z } from 'zod';
import { readTextFile } from './file/text-file';

/** Where a setting was written, which decides what its relative paths and variables mean. */
export interface ReadContext {
  directory: string;
  env: Readonly<Record<string, string | undefined>>;
}

/** Fails the field that is being transformed. */
export function refuse(context: z.RefinementCtx, message: string): never {
  context.addIssue({ code: 'custom', message });
  return z.NEVER;
}

export function refuseRepeatedNames(items: readonly { name: string }[], context: z.RefinementCtx): void {
  items.forEach(({ name }, index) => {
    if (items.findIndex((other) => other.name === name) === index) return;
    context.addIssue({ code: 'custom', path: [index, 'name'], message: `"${name}" is used twice` });
  });
}

/** Text such as `30s` or `1d 12h`, read as milliseconds. */
export function duration(minimumMs = 0): z.ZodType<number, string> {
  return z.string().transform((text, context) => {
    const ms = parseDuration(text);
    if (ms === null) return refuse(context, `"${text}" is not a duration; write one like 30s, 15m, 6h or 7d`);
    return ms >= minimumMs ? ms : refuse(context, `must be at least ${formatDuration(minimumMs)}`);
  });
}

/** A number of bytes, or text such as `512MiB`. */
export function bytes(): z.ZodType<number, string | number> {
  return z
    .union([z.string(), z.number()])
    .transform(
      (value, context) =>
        parseBytes(String(value)) ??
        refuse(context, `"${value}" is not a size; write one like 1048576, 512MiB or 20GB`),
    );
}

/** An absolute path. A relative one starts at the config file's folder. */
export function filePath({ directory }: ReadContext): z.ZodType<string, string> {
  return z
    .string()
    .min(1)
    .transform((path) => (path.startsWith('~/') ? join(homedir(), path.slice(2)) : resolve(directory, path)));
}

/** The error never repeats the URL, which may hold a token. */
export function httpUrl(): z.ZodType<string, string> {
  return z.string().refine((text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text), {
    error: 'must be a URL that starts with http:// or https://',
  });
}

/** A list, or its items in one text with commas between them. */
export function commaList<T>(item: z.ZodType<T, string>): z.ZodType<T[], string | string[]> {
  return z
    .union([z.array(z.string()), z.string()], { error: 'must be a list, or text with commas between items' })
    .transform((value) => (Array.isArray(value) ? value : splitAtCommas(value)))
    .pipe(z.array(item));
}

/** The same for items that hold no comma or space, so that either parts two of them wherever it stands. */
export function wordList<T>(item: z.ZodType<T, string>): z.ZodType<T[], string | string[]> {
  return commaList(z.string().min(1))
    .transform((parts) => parts.flatMap((part) => part.split(/[\s,]+/)).filter(Boolean))
    .pipe(z.array(item));
}

/** A list, or one item alone, which is never split. */
export function oneOrMany<Item, Input>(item: z.ZodType<Item, Input>, fewest = 1): z.ZodType<Item[]> {
  return z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(item).min(fewest));
}

export function splitAtCommas(text: string): string[] {
  return text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);
}

export type SecretInput = string | { env: string } | { file: string };

/** Text given in place, as `{ env: NAME }` or as `{ file: PATH }`. Add `.pipe(httpUrl())` to check it. */
export function secret(where: ReadContext): z.ZodType<string, SecretInput> {
  return z
    .union([z.string(), z.strictObject({ env: z.string() }), z.strictObject({ file: filePath(where) })], {
      error: (issue) => (issue.input == null ? undefined : 'must be text, { env: NAME } or { file: PATH }'),
    })
    .transform((input, context) => {
      if (typeof input === 'string') {
        return /^\$\{\w+\}$/.test(input)
          ? refuse(context, `variables are not expanded in text; write { env: ${input.slice(2, -1)} }`)
          : input;
      }
      if ('env' in input) return where.env[input.env] || refuse(context, `${input.env} is not set`);
      try {
        return readTextFile(input.file).trimEnd() || refuse(context, `${input.file} is empty`);
      } catch (error) {
        if (error instanceof UserError) return refuse(context, error.message);
        throw error;
      }
    });
}

export const percentage = z
  .string({ error: 'must be a percentage, such as 90%' })
  .regex(/^(100|[1-9]\d?(\.\d{1,6})?) ?%$/, 'must be a percentage, such as 90%')
  .transform((text) => Number.parseFloat(text) / 100);
