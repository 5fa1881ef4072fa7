import { DAY, HOUR, MINUTE } from '@tideline/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { episodeRange, MAX_SPAN_MS, presetCovering, resolveRange, type Span, zoomOut } from './range';
import { parseWallClock, shortTime, wallClock } from './zone';

const NOW = Date.UTC(2026, 2, 2, 3, 12);

describe('a range in the URL', () => {
  test.each([
    ['now-6h', 'now', NOW - 6 * HOUR, NOW],
    ['now-1d12h', 'now+2h', NOW - 36 * HOUR, NOW + 2 * HOUR],
    ['now-1h', 'now 2h', NOW - HOUR, NOW + 2 * HOUR],
    [String(NOW - 5), String(NOW), NOW - 5, NOW],
  ])('reads %s to %s', (from, to, fromMs, toMs) => {
    expect(resolveRange({ from, to }, NOW)).toEqual({ from: fromMs, to: toMs });
  });

  test.each([
    ['yesterday', 'now', /"yesterday" is not a time/],
    ['now', 'now-1h', /start before it ends/],
    ['0', 'now', /at most/],
  ])('says what is wrong with %s to %s', (from, to, reason) => {
    expect(resolveRange({ from, to }, NOW)).toMatch(reason);
  });

  test('gives a usable span or a reason for any text', () => {
    const text = fc.oneof(fc.string(), fc.stringMatching(/^now[-+]\d{1,18}[smhdy]$/), fc.nat().map(String));
    fc.assert(
      fc.property(text, text, (from, to) => {
        const span = resolveRange({ from, to }, NOW);
        return typeof span === 'string' || (span.from < span.to && span.to - span.from <= MAX_SPAN_MS);
      }),
      { seed: 1 },
    );
  });
});

describe('zooming out', () => {
  const zoomed = (from: string, to: string): ReturnType<typeof zoomOut> =>
    zoomOut({ from, to }, resolveRange({ from, to }, NOW) as Span, NOW);

  test('keeps following the clock', () => {
    expect(zoomed('now-45m', 'now')).toEqual({ from: 'now-1h30m', to: 'now' });
  });

  test('doubles a past range about its middle', () => {
    expect(zoomed('now-6h', 'now-4h')).toEqual({ from: String(NOW - 7 * HOUR), to: String(NOW - 3 * HOUR) });
  });

  test('does not spill into the future, or past the longest range', () => {
    expect(zoomed('now-61m', 'now-1m').to).toBe(String(NOW));
    expect(resolveRange(zoomed('now-700d', 'now'), NOW)).toEqual({ from: NOW - MAX_SPAN_MS, to: NOW });
  });
});

test('the default range fits the time that matters', () => {
  expect([MINUTE, 5 * HOUR, 400 * DAY].map((ms) => presetCovering(ms).from)).toEqual([
    'now-5m',
    'now-6h',
    'now-7d',
  ]);
  expect(episodeRange(NOW - 2 * HOUR, null, NOW)).toEqual({ from: String(NOW - 3 * HOUR), to: 'now' });
});

describe('wall-clock times', () => {
  test('are read back as written', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 0, max: 4e9 }),
        (second) => parseWallClock(wallClock(second * 1000, 'utc'), 'utc') === second * 1000,
      ),
      { seed: 1 },
    );
  });

  test('give the time that was typed or nothing, whatever the digits', () => {
    const typed = fc.stringMatching(/^\d{4}-[01]\d-[0-3]\d [0-2]\d:[0-6]\d:[0-6]\d$/);
    const property = fc.property(fc.oneof(typed, fc.string()), (text) => {
      const at = parseWallClock(text, 'utc');
      return at === null || wallClock(at, 'utc') === text;
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test.each(['2026-02-31 10:00', '2026-03-02 25:00', 'now', ''])('refuse "%s"', (text) => {
    expect(parseWallClock(text, 'utc')).toBeNull();
  });

  test('carry the date unless it is today', () => {
    expect([NOW, NOW + DAY, NOW - 365 * DAY].map((at) => shortTime(at, NOW, 'utc'))).toEqual([
      '03:12:00',
      'Mar 3, 03:12',
      '2025-03-02 03:12',
    ]);
  });
});
