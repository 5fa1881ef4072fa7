import { expect, test } from 'vitest';
import { exactBytes, exactRecordRate, exactSeconds, exactShare } from './exact';

test("a tooltip's figure is not rounded", () => {
  expect([1_288_490_189, 1023].map((bytes) => exactBytes(bytes))).toEqual([
    '1.2 GiB (1,288,490,189 B)',
    '1,023 B',
  ]);
  expect(exactBytes(2049, '/s')).toBe('2 KiB/s (2,049 B/s)');
  expect([187_803.5, 86_401, 3600, 0.042, 0].map(exactSeconds)).toEqual([
    '2d 4h 10m 3.5s',
    '1d 1s',
    '1h',
    '0.042s',
    '0s',
  ]);
  expect([exactRecordRate(12_345.67), exactShare(0.9127)]).toEqual(['12,345.67/s', '91.27%']);
});
