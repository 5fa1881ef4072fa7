import type { LossIncident, LossRange } from '@tideline/core';
import { describe, expect, it } from 'vitest';
import * as present from './loss';

const presentLosses = (incident: LossIncident) => present.presentLosses(incident, []);
const presentLossIncident = (incident: LossIncident) => present.presentLossIncident(incident, []);

function incidentOf(...ranges: [number, bigint, bigint, Partial<LossRange>?][]): LossIncident {
  const times = { openedAt: 0, updatedAt: 0, closedAt: null };
  const names = { id: 'one', cluster: 'main', group: 'billing', topic: 'orders', topicId: 'x' };
  const usual = {
    cause: 'retention.ms',
    certainty: 'possible',
    detectedAt: 0,
    recordsFrom: null,
    recordsTo: null,
  } as const;
  return {
    ...names,
    ...times,
    atFirstSight: false,
    markersOnly: false,
    certainty: 'certain',
    commitsBefore: [],
    ranges: ranges.map(([partition, from, to, rest]) => ({ ...usual, partition, from, to, ...rest })),
  };
}

describe('losses', () => {
  it('shows a loss that a reset extended as the same item, grown', () => {
    const [before] = presentLosses(incidentOf([0, 10n, 100n]));
    const after = presentLosses(
      incidentOf([0, 10n, 100n], [0, 100n, 250n, { cause: 'skipped-by-reset', certainty: 'certain' }]),
    );
    expect(after).toMatchObject([
      { id: before!.id, from: '10', to: '250', lost: '240', cause: 'retention.ms', certainty: 'certain' },
    ]);
  });

  it('keeps partitions, and runs with read offsets between them, apart', () => {
    const incident = incidentOf([1, 0n, 5n], [0, 20n, 30n], [0, 0n, 10n]);
    expect(presentLosses(incident).map(({ id }) => id)).toEqual(['one.0.0', 'one.0.20', 'one.1.0']);
    expect(presentLossIncident(incident)).toMatchObject({ lost: '25', partitionCount: 2 });
  });

  it('leaves the span of the records open where one end is not known', () => {
    const dated = { recordsFrom: 1000, recordsTo: 2000 };
    expect(
      presentLossIncident(incidentOf([0, 0n, 5n, dated], [1, 0n, 5n, { recordsFrom: 1500 }])),
    ).toMatchObject({
      recordsFrom: '1970-01-01T00:00:01.000Z',
      recordsTo: null,
    });
    expect(presentLosses(incidentOf([0, 0n, 5n, dated], [0, 5n, 9n]))).toMatchObject([{ recordsTo: null }]);
  });

  it('keeps offsets beyond 2^53 exact', () => {
    expect(presentLosses(incidentOf([0, 2n ** 62n, 2n ** 62n + 1n]))).toMatchObject([
      { from: '4611686018427387904', to: '4611686018427387905', lost: '1' },
    ]);
  });
});
