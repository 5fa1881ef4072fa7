import type { ApiClusterHealth } from '@tideline/api';
import { expect, it } from 'vitest';
import { verdictOf } from './verdict';

const NONE = { lost: 0, critical: 0, warning: 0, unknown: 0, recovering: 0, ok: 0 };
const CLUSTER = { cluster: 'default', freshness: 'fresh' } as ApiClusterHealth;

it.each([
  ['ok', 'all-clear'],
  ['unknown', 'unknown'],
  ['warning', 'attention'],
  ['critical', 'attention'],
  ['lost', 'attention'],
])('with no alert firing, a dormant subscription that is %s gives %s', (status, verdict) => {
  const dormantCounts = { ...NONE, [status]: 1 };
  expect(
    verdictOf({
      clusters: [CLUSTER],
      counts: NONE,
      dormantCounts,
      stalled: 0,
      openAlerts: 0,
      blindSpots: [],
    }),
  ).toBe(verdict);
});

it('a stalled reader prevents the all-clear, even before its alert fires', () => {
  const counts = { ...NONE, ok: 1 };
  expect(
    verdictOf({
      clusters: [CLUSTER],
      counts,
      dormantCounts: NONE,
      stalled: 1,
      openAlerts: 0,
      blindSpots: [],
    }),
  ).toBe('attention');
});
