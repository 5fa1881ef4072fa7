import { HOUR, UserError } from '@tideline/core';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { parseMoment } from './moment';

// A Wednesday, 13:00 in Berlin, where clocks go forward on Sunday the 29th.
const NOW = Date.parse('2026-03-25T12:00:00Z');

beforeAll(() => vi.stubEnv('TZ', 'Europe/Berlin'));
afterAll(() => vi.unstubAllEnvs());

it.each([
  ['now', '2026-03-25T12:00:00Z'],
  ['now+2h', '2026-03-25T14:00:00Z'],
  ['Friday 18:00', '2026-03-27T17:00:00Z'],
  ['wed 9:30', '2026-04-01T07:30:00Z'],
  ['14:00', '2026-03-25T13:00:00Z'],
  ['08:00', '2026-03-26T07:00:00Z'],
  ['2026-03-27 18:00', '2026-03-27T17:00:00Z'],
  ['2026-03-27T18:00:00-05:00', '2026-03-27T23:00:00Z'],
  ['2027-07-01 18:00:00 UTC', '2027-07-01T18:00:00Z'],
  ['2027-07-01 18:00 utc', '2027-07-01T18:00:00Z'],
  ['2027-07-01 18:00:00', '2027-07-01T16:00:00Z'],
  ['2027-07-01T18:00', '2027-07-01T16:00:00Z'],
  ['2027-07-01T18:00Z', '2027-07-01T18:00:00Z'],
  ['2027-07-01 18:00:00Z', '2027-07-01T18:00:00Z'],
  ['2027-07-01 18:00:00+05:30', '2027-07-01T12:30:00Z'],
  ['2027-07-01 18:00:00 -0400', '2027-07-01T22:00:00Z'],
  ['2027-07-01 18:00 CEST', '2027-07-01T16:00:00Z'],
  [' 2027/07/01  18:00 ', '2027-07-01T16:00:00Z'],
  ['2027-07-01', '2027-06-30T22:00:00Z'],
  ['Thu, 01 Jul 2027 18:00:00 GMT', '2027-07-01T18:00:00Z'],
  ['Thu Jul  1 18:00:00 UTC 2027', '2027-07-01T18:00:00Z'],
  ['July 1, 2027 6:00 PM', '2027-07-01T16:00:00Z'],
  ['Friday 6pm', '2026-03-27T17:00:00Z'],
  ['Friday 18:00 UTC', '2026-03-27T18:00:00Z'],
  ['wed 14:00', '2026-03-25T13:00:00Z'],
  ['tomorrow 08:00', '2026-03-26T07:00:00Z'],
  ['2027-07-01 UTC', '2027-07-01T00:00:00Z'],
  ['1814464800', '2027-07-01T18:00:00Z'],
])('reads %s', (text, expected) => {
  expect(parseMoment('--from', text, NOW, NOW)).toBe(Date.parse(expected));
});

it('counts the end of a span from its start, across a change of the clocks', () => {
  const from = parseMoment('--from', 'Friday 18:00', NOW, NOW);
  expect(parseMoment('--to', 'Monday 08:00', NOW, from) - from).toBe(61 * HOUR);
});

it('counts tomorrow from today, at the end of a span too', () => {
  const from = parseMoment('--from', 'tomorrow 18:00', NOW, NOW);
  expect(parseMoment('--to', 'tomorrow 22:00', NOW, from) - from).toBe(4 * HOUR);
});

it.each([
  '18',
  'someday 18:00',
  'Friday',
  '25:00',
  '2026-02-30 10:00',
  '03/04/2026 10:00',
  '2026-03-27 18:00 CST',
  'Friday 18:00 IST',
])('refuses %s', (text) => {
  expect(() => parseMoment('--from', text, NOW, NOW)).toThrow(`--from: "${text}" is not a time`);
});

it('gives a time or a clear error for any text', () => {
  const piece = fc.constantFrom(
    'now',
    '+',
    '-',
    '1',
    '9',
    '2026',
    ':',
    ' ',
    'T',
    'Z',
    'h',
    'fri',
    '00',
    '12',
  );
  const text = fc.oneof(
    fc.string(),
    fc.array(piece).map((pieces) => pieces.join('')),
  );
  const outcome = fc.property(text, (given) => {
    try {
      return Number.isSafeInteger(parseMoment('--to', given, NOW, NOW));
    } catch (error) {
      return error instanceof UserError;
    }
  });
  fc.assert(outcome, { seed: 1, numRuns: 1000 });
});
