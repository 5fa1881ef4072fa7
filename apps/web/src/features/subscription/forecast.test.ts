import type { ApiExposure } from '@tideline/api';
import type { Limit } from '@tideline/core';
import { expect, test } from 'vitest';
import type { ChartPoint } from '../../chart/model';
import { forecastPoints } from './forecast';

const KNOWN = { lagSeconds: 600, windowSeconds: 1000, headroomSeconds: 400, writeRecordsPerSecond: 100 };

function valuesAfter(
  seconds: number,
  exposure: Partial<ApiExposure>,
  limit: Limit = 'retention.ms',
): ChartPoint['values'] | undefined {
  return forecastPoints({ ...KNOWN, ...exposure } as ApiExposure, limit, 0, seconds * 1000).at(-1)?.values;
}

test('a stopped group ages by a second each second, and has no pace', () => {
  expect(valuesAfter(400, { activity: 'stopped', readRecordsPerSecond: 0 })).toEqual({
    limit: 1000,
    stopped: 1000,
  });
});

test('a slow reader ages by the share that it does not read, and a fast one ends at zero', () => {
  expect(valuesAfter(400, { activity: 'falling-behind', readRecordsPerSecond: 75 })?.pace).toBe(700);
  expect(valuesAfter(400, { activity: 'keeping-up', readRecordsPerSecond: 400 })?.pace).toBe(0);
});

test('under a size limit, the lines meet the limit at the deadline and at the time to loss', () => {
  const slow = {
    activity: 'falling-behind',
    readRecordsPerSecond: 75,
    retentionUsed: 0.6,
    timeToLossSeconds: 2000,
  } as const;
  expect(valuesAfter(400, slow, 'retention.bytes')?.stopped).toBeCloseTo(1);
  expect(valuesAfter(2000, slow, 'retention.bytes')?.pace).toBeCloseTo(1);
});

test('the line ends soon after the limit', () => {
  expect(valuesAfter(4000, { activity: 'stopped' })).toEqual({ limit: 1000 });
});

test('an unknown lag age gives no forecast', () => {
  expect(valuesAfter(400, { lagSeconds: null })).toBeUndefined();
});

test('a near deadline is drawn in a range that reaches far past it', () => {
  const points = forecastPoints({ ...KNOWN, activity: 'stopped' } as ApiExposure, 'retention.ms', 0, 1e9);
  expect(points.flatMap(({ values }) => values.stopped ?? [])).toEqual([600, 1200]);
});
