import {
  DEFAULT_OUTAGE,
  formatDuration,
  type Matcher,
  parseDuration,
  parseReadSpeed,
  parseRetentionBytes,
  parseRetentionMs,
  READ_SPEED_FORM,
} from '@tideline/core';
import { z } from 'zod';
import { LIMITS } from '../limits';
import { parseTime } from './time';

/** Text that `read` turns into a value; null from it refuses the text. */
function readAs<Value>(expected: string, read: (text: string) => Value | null): z.ZodType<Value, string> {
  return z
    .string()
    .max(256)
    .transform((text, context) => {
      const value = read(text);
      if (value !== null) return value;
      context.addIssue({ code: 'custom', message: `expected ${expected}` });
      return z.NEVER;
    });
}

export const name = z.string().max(LIMITS.nameLength);

export const time = readAs('now, now-6h, epoch milliseconds or an RFC 3339 time', (text) =>
  parseTime(text, Date.now()),
).describe('`now`, `now-6h`, epoch milliseconds or RFC 3339');

export const duration = readAs(
  `a duration such as 90m or 2d, up to ${formatDuration(LIMITS.planMs)}`,
  (text) => {
    const ms = parseDuration(text);
    return ms !== null && ms > 0 && ms <= LIMITS.planMs ? ms : null;
  },
);

export const retentionTime = readAs('milliseconds, a duration such as 3d, or unlimited', parseRetentionMs);

export const retentionSize = readAs('bytes, a size such as 10GiB, or unlimited', parseRetentionBytes);

export const flag = z.enum(['true', 'false']).transform((text) => text === 'true');

export function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const error = `expected a whole number from ${min} to ${max}`;
  const digitsOnly = (text: string): number | string => (/^\d{1,15}$/.test(text) ? Number(text) : text);
  return z.preprocess(digitsOnly, z.int({ error }).min(min, { error }).max(max, { error }));
}

export function anyOf<const Value extends string>(values: readonly Value[]): z.ZodType<Value[], string> {
  const expected = `one or more of ${values.join(', ')}, with commas between`;
  return readAs(expected, (text) => {
    const chosen = text.split(',').map((word) => values.find((value) => value === word));
    return chosen.every((value) => value !== undefined) ? chosen : null;
  }).describe(`Takes ${expected}`);
}

export const partitionNumber = wholeNumber(0, 2 ** 31 - 1);

const format = z
  .enum(['json', 'csv'])
  .default('json')
  .describe('`csv` gives the rows of all pages, from the cursor on');

export const paging = {
  limit: wholeNumber(1, LIMITS.pageSize).default(100),
  cursor: z.string().max(512).optional().describe('`nextCursor` of the page before'),
  format,
};

/** For lists that are sorted on request, where a page can be reached directly. */
export const sortedPaging = {
  ...paging,
  offset: wholeNumber(0, 10_000_000).default(0).describe('Rows to skip; `cursor` wins'),
  dir: z.enum(['asc', 'desc']).optional().describe('By default the most pressing comes first'),
};

export const search = z
  .string()
  .max(256)
  .optional()
  .describe('Part of a name, or a whole one with `*` for any run, in any letter case');
export const match = readAs('LABEL=PATTERN, with commas between several', (text) => {
  const pairs = text.split(',').map((pair) => /^\s*([a-z]\w*)\s*=\s*(.*?)\s*$/is.exec(pair));
  return pairs.every((pair) => pair !== null)
    ? (Object.fromEntries(pairs.map(([, label, pattern]) => [label, pattern])) as Matcher)
    : null;
})
  .optional()
  .describe('Such as `team=payments,group=billing-*`: a pattern for each label or name');
export const team = z.string().max(256).optional().describe("A team's name, or `unowned`");
export const namesFilter = { cluster: name.optional(), group: name.optional(), topic: name.optional() };
export const rangeFilter = { from: time.optional(), to: time.optional() };

export const cluster = name.default('default');

export const chart = {
  from: time.prefault('now-6h'),
  to: time.prefault('now'),
  points: wholeNumber(2, LIMITS.points).default(300).describe('At most about this many'),
  format: z.enum(['json', 'csv']).default('json'),
};

export const topic = { cluster, topic: name };
export const volume = { cluster, broker: partitionNumber, path: name };
export const subscription = { cluster, group: name, topic: name };

export const author = z
  .string()
  .trim()
  .max(200)
  .optional()
  .describe('Counts only where there is no sign-in; otherwise the signed-in name is recorded');

export const readSpeed = readAs(READ_SPEED_FORM, parseReadSpeed);

export const requestId = z
  .string()
  .min(8)
  .max(200)
  .optional()
  .describe('Any unique text. A request that is sent again with it gives what the first one made.');

export const outage = duration
  .prefault(DEFAULT_OUTAGE.text)
  .describe('The outage that a suggested retention allows for');
