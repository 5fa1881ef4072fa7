import { expect, test } from 'vitest';
import type { ApiClusterOutlook } from '../shapes/review';
import { describeFill } from './review';

const STABLE: ApiClusterOutlook = {
  cluster: 'prod',
  outlook: 'stable',
  fullAt: null,
  forecastFullAt: null,
  volume: null,
  bytesPerDay: 0,
  volumes: 3,
  unknownVolumes: 0,
};
const FILLING = { outlook: 'filling', fullAt: '2030-04-02T10:00:00.000Z' } as const;

test.each<[Partial<ApiClusterOutlook>, string]>([
  [{}, 'not within 5 years'],
  [FILLING, '2030-04-02'],
  [{ ...FILLING, forecastFullAt: '2031-01-01T00:00:00.000Z' }, '2030-04-02'],
  [
    { ...FILLING, forecastFullAt: '2026-03-02T09:00:00.000Z' },
    '2026-03-02 at the present writes; at the trend, 2030-04-02',
  ],
  [{ ...FILLING, unknownVolumes: 1 }, '2030-04-02 (not known for 1 of 3 volumes)'],
  [{ outlook: 'unknown', unknownVolumes: 3 }, 'not known'],
])('a fill date hides neither a burst nor a volume that is not known: %o', (changes, words) => {
  expect(describeFill({ ...STABLE, ...changes })).toBe(words);
});
