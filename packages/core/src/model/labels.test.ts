import { expect, test } from 'vitest';
import { matches } from './labels';

const billing = { cluster: 'prod', group: 'billing', topic: 'orders', labels: { team: 'payments' } };

test.each([
  [{}, true],
  [{ group: 'bill*', team: 'pay*' }, true],
  [{ group: 'bill*', team: 'web' }, false],
  [{ tier: '*' }, false],
  [{ constructor: '*' }, false],
])('%j matches names and labels alike: %s', (matcher, expected) => {
  expect(matches(matcher, billing)).toBe(expected);
});

test('a subject without a group matches no pattern for one', () => {
  expect(matches({ group: '*' }, { cluster: 'prod', group: null })).toBe(false);
});
