import { expect, test } from 'vitest';
import { withSourceChecks } from './try-readers';

test('each source is named with its readers or its fault, and a fault fails the whole', () => {
  const diagnosis = { cluster: 'default', outcome: 'ok', checks: [], missing: [], grant: null };
  const assessment = {
    problems: [{ source: 'dr', message: 'Readers from dr: connection refused.' }],
    groups: [
      { group: 'billing', source: null },
      { group: 'lake/orders', source: 'lake' },
    ],
  };
  expect(
    withSourceChecks(diagnosis, { readers: [{ name: 'lake' }, { name: 'dr' }] }, assessment),
  ).toMatchObject({
    outcome: 'failed',
    checks: [
      { subject: 'lake', outcome: 'ok', detail: '1 reader: lake/orders' },
      { subject: 'dr', outcome: 'failed', detail: 'Readers from dr: connection refused.' },
    ],
  });
});
