import { expect, test } from 'vitest';
import { freePort, reserve } from './free-port';

test('a port that was handed out is not given again before its server listens', async () => {
  expect(await reserve(await freePort())).toBe(false);
});
