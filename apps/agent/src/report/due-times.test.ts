import { HOUR, MINUTE } from '@tideline/core';
import { expect, test } from 'vitest';
import { dueTimesAround } from './due-times';

/** Each time that is ever the latest, as someone who looks every ten minutes finds them. */
function dueBetween(times: Parameters<typeof dueTimesAround>[0], from: string, to: string): string[] {
  const found = new Set<number>();
  for (let now = Date.parse(from); now < Date.parse(to); now += 10 * MINUTE) {
    const { earlier, latest, next } = dueTimesAround(times, now);
    expect([earlier < latest, latest <= now, now < next]).toEqual([true, true, true]);
    if (latest >= Date.parse(from)) found.add(latest);
  }
  return [...found].map((at) => new Date(at).toISOString().slice(0, 16));
}

const SUNDAY_NIGHT = { weekdays: [0], hour: 2, minute: 30, zone: 'Europe/Berlin' };

test('a time that daylight saving skips falls due once, as the clocks change', () => {
  expect(dueBetween(SUNDAY_NIGHT, '2026-03-28T22:00Z', '2026-03-29T05:00Z')).toEqual(['2026-03-29T01:00']);
});

test('a time that daylight saving repeats falls due once', () => {
  expect(dueBetween(SUNDAY_NIGHT, '2026-10-24T22:00Z', '2026-10-25T05:00Z')).toEqual(['2026-10-25T00:30']);
});

test('Monday 08:00 stays 08:00 on the wall, in a week of 169 hours', () => {
  const monday = { weekdays: [1], hour: 8, minute: 0, zone: 'Europe/Berlin' };
  const at = Date.parse('2026-10-26T07:00Z');
  expect(dueTimesAround(monday, at)).toMatchObject({ latest: at, earlier: at - 169 * HOUR });
  expect(dueTimesAround(monday, at - 1)).toMatchObject({ next: at, latest: at - 169 * HOUR });
});
