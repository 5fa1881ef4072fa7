import { expect, test } from 'vitest';
import { visibleName } from './names';
import { formatRecordRate, formatShare, formatWhole } from './numbers';

test('counts stay exact beyond 2^53', () => {
  expect(formatWhole('9007199254740993')).toBe('9,007,199,254,740,993');
});

test('a small figure is not shown as zero, nor a nearly full one as full', () => {
  expect([0, 0.001, 0.29, 0.999, 1.2].map(formatShare)).toEqual(['0%', '<1%', '29%', '99%', '120%']);
  expect([0, 0.0001, 1234].map(formatRecordRate)).toEqual(['0/s', '<0.01/s', '1.23K/s']);
});

test('characters that hide or reorder text are spelt out, and the rest is kept', () => {
  expect(visibleName('a\nb\u202e<i>🌊')).toBe('a\\nb\\u202e<i>🌊');
  expect(visibleName('')).toBe('(empty name)');
});
