import { expect, test } from 'vitest';
import { LEAST_RIGHT, scoreCauses } from './report';
import { TROUBLES } from './troubles';

test('each cause is found, and is nearly always right when it is given', async () => {
  const scores = await scoreCauses(Array.from({ length: 90 }, (_, index) => index + 1));
  expect([...scores.keys()].sort()).toEqual(Object.keys(TROUBLES).sort());
  for (const [kind, { given, right, troubles, found }] of scores) {
    expect(right / given, kind).toBeGreaterThanOrEqual(LEAST_RIGHT);
    expect(found / troubles, kind).toBeGreaterThanOrEqual(0.8);
  }
});
