import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatBytes, parseBytes } from './bytes';
import { formatCount } from './count';
import { DAY, formatDuration, HOUR, parseDuration } from './duration';
import { parseInstant } from './instant';
import { literalPattern, matchesPattern, passesFilter } from './pattern';
import { parseRetentionBytes, parseRetentionMs } from './retention';
import { shellWord } from './shell';

const SEEDED = { seed: 7, numRuns: 300 };
const anyText = fc.string({ unit: 'binary' });

describe('durations', () => {
  test.each([
    ['30s', 30_000],
    ['250ms', 250],
    ['1.5H', 1.5 * HOUR],
    ['1d 12h', 1.5 * DAY],
    ['5min', 300_000],
    ['5 Minutes', 300_000],
    ['1 day 12 hrs', 1.5 * DAY],
    ['30sec', 30_000],
    ['PT5M', 300_000],
    ['P1DT12H', 1.5 * DAY],
    ['P1M', null],
    ['1 month', null],
    ['0', 0],
    ['30', null],
    ['1M', null],
    ['-1h', null],
    ['99999999999999999y', null],
  ])('%s is %s', (text, ms) => expect(parseDuration(text)).toBe(ms));

  test('what is shown reads back, and never as more than it was', () => {
    const showsNoMore = (ms) => {
      const shown = parseDuration(formatDuration(ms))!;
      expect(shown).toBeLessThanOrEqual(ms);
      expect(shown).toBeGreaterThanOrEqual(ms / 2);
    };
    fc.assert(fc.property(fc.integer({ min: 0, max: 900 * DAY }), showsNoMore), SEEDED);
  });
});

describe('bytes', () => {
  test.each([
    ['512MiB', 512 * 1024 ** 2],
    ['10Gi', 10 * 1024 ** 3],
    ['100 bytes', 100],
    ['1.5 gb', 1.5e9],
    ['1048576', 1024 ** 2],
    ['1,5 GB', null],
    ['5M', null],
  ])('%s is %s', (text, bytes) => expect(parseBytes(text)).toBe(bytes));

  test.each([
    [0, '0 B'],
    [1536, '1.5 KiB'],
    [1024 ** 2 - 1, '1 MiB'],
    [-(1024 ** 3), '-1 GiB'],
  ])('%s shows as %s', (bytes, text) => expect(formatBytes(bytes)).toBe(text));
});

test('any text is a whole number or is refused, as a duration and as bytes', () => {
  const nearMisses = fc.string({ unit: fc.constantFrom(...'0123456789. mshdMiBk-') });
  const isValueOrNull = (text) => {
    expect(parseDuration(text) ?? 0, 'as a duration').toSatisfy(Number.isSafeInteger);
    expect(parseBytes(text) ?? 0, 'as bytes').toSatisfy(Number.isSafeInteger);
  };
  fc.assert(fc.property(fc.oneof(anyText, nearMisses), isValueOrNull), SEEDED);
});

test('any text is a date that can be written, or is refused, as an instant', () => {
  const nearMisses = fc.stringMatching(/^(now[-+ ]?)?\d{0,17}[smhdy]?$/);
  const isDateOrNull = (text) => {
    const at = parseInstant(text, Date.UTC(2026, 2, 2));
    if (at !== null) expect(new Date(at).toISOString()).toMatch(/^\d{4}-/);
  };
  fc.assert(fc.property(fc.oneof(anyText, nearMisses), isDateOrNull), SEEDED);
});

describe('patterns', () => {
  test('agree with the regular expression that means the same', () => {
    const pattern = fc.string({ unit: fc.constantFrom('a', 'b', '*', '?'), maxLength: 7 });
    const name = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '🌊'), maxLength: 7 });
    const agree = (glob, text) => {
      const expression = new RegExp(`^${glob.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'su');
      expect(matchesPattern(glob, text)).toBe(expression.test(text));
    };
    fc.assert(fc.property(pattern, name, agree), { ...SEEDED, numRuns: 2000 });
  });

  test('a literal pattern matches its name alone', () => {
    const name = fc.string({ unit: fc.constantFrom('a', '*', '?', '\\', '🌊'), maxLength: 4 });
    fc.assert(
      fc.property(name, name, (a, b) => {
        expect(matchesPattern(literalPattern(a), b)).toBe(a === b);
      }),
      { ...SEEDED, numRuns: 2000 },
    );
  });

  test('exclusion wins', () => {
    const filter = { include: ['orders*'], exclude: ['*-test'] };
    expect(['orders', 'orders-test', 'logs'].filter((name) => passesFilter(filter, name))).toEqual([
      'orders',
    ]);
  });
});

test('a shell word reaches the program unchanged', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'a =~\'"$`\\;*#\n!{,}'), maxLength: 6 });
  const words = fc.sample(awkward, SEEDED);
  const printed = execFileSync('bash', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});

test('a retention limit is a bare number in its own unit, has a unit, or is unlimited', () => {
  const limits = ['1500', '-1', 'unlimited', '-2', '3d', '2KiB'];
  expect(limits.map(parseRetentionMs)).toEqual([1500, 'unlimited', 'unlimited', null, 3 * DAY, null]);
  expect(limits.map(parseRetentionBytes)).toEqual([1500, 'unlimited', 'unlimited', null, null, 2048]);
});

test('a count agrees with its noun, and stays exact beyond 2^53', () => {
  expect(formatCount('1', 'loss', 'losses')).toBe('1 loss');
  expect(formatCount(0, 'loss', 'losses')).toBe('0 losses');
  expect(formatCount('9007199254740993', 'offset')).toBe('9,007,199,254,740,993 offsets');
});
