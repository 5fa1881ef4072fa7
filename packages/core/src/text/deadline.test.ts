import { expect, test } from 'vitest';
import { formatDeadline, splitAtTimes } from './deadline';
import { formatInstant, HOUR } from './duration';

const AT = Date.UTC(2026, 2, 2, 3, 54);

test.each(['in', 'in about', 'within'] as const)('a deadline %s some time is found again', (lead) => {
  expect(splitAtTimes(`It goes ${formatDeadline(AT, 1.5 * HOUR, lead)}.`)).toMatchObject([
    'It goes ',
    { at: AT, deadline: { lead, left: '1h 30m' } },
    '.',
  ]);
});

test('an instant is found, unless it is part of a name or no real time', () => {
  const name = `job ${formatInstant(0)}`;
  expect(splitAtTimes(`${name} and 2026-13-01 00:00:00 UTC stopped at ${formatInstant(AT)}`, [name])).toEqual(
    [`${name} and 2026-13-01 00:00:00 UTC stopped at `, { at: AT, deadline: null }, ''],
  );
});
