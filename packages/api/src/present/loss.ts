import { type LossIncident, type LossRange, ownerOf, type Team } from '@tideline/core';
import type { ApiLoss, ApiLossIncident, ApiLossRange, ApiWholeLossIncident } from '../shapes/loss';
import { presentCommits, toInstant } from './units';

function presentRange(range: LossRange): ApiLossRange {
  return {
    partition: range.partition,
    from: range.from.toString(),
    to: range.to.toString(),
    lost: (range.to - range.from).toString(),
    cause: range.cause,
    certainty: range.certainty,
    detectedAt: toInstant(range.detectedAt),
    recordsFrom: toInstant(range.recordsFrom),
    recordsTo: toInstant(range.recordsTo),
  };
}

function incidentFacts(
  incident: LossIncident,
  teams: readonly Team[],
): Pick<ApiLoss, 'cluster' | 'group' | 'topic' | 'team' | 'state' | 'atFirstSight' | 'markersOnly'> {
  const { cluster, group, topic, atFirstSight, markersOnly } = incident;
  return {
    cluster,
    group,
    topic,
    team: ownerOf(teams, incident),
    state: incident.closedAt === null ? 'open' : 'closed',
    atFirstSight,
    markersOnly,
  };
}

/** Joins the ranges of a partition that touch, so that a loss which grows stays one item. */
function unbrokenRuns(ranges: readonly LossRange[]): LossRange[] {
  const runs: LossRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.partition - b.partition || Number(a.from - b.from))) {
    const run = runs.at(-1);
    if (run?.partition !== range.partition || run.to < range.from) {
      runs.push({ ...range });
    } else if (range.to > run.to) {
      run.to = range.to;
      run.recordsTo = range.recordsTo;
      if (range.certainty === 'certain') run.certainty = 'certain';
    }
  }
  return runs;
}

export function presentLosses(incident: LossIncident, teams: readonly Team[]): ApiLoss[] {
  return unbrokenRuns(incident.ranges).map((run) => ({
    id: `${incident.id}.${run.partition}.${run.from}`,
    incidentId: incident.id,
    ...incidentFacts(incident, teams),
    ...presentRange(run),
  }));
}

/** One end that is not known leaves the whole span open there, as the others would understate it. */
function outermost(ends: (number | null)[], pick: (a: number, b: number) => number): number | null {
  return ends.reduce((a, b) => (a === null || b === null ? null : pick(a, b)), ends[0] ?? null);
}

export function presentLossIncident(incident: LossIncident, teams: readonly Team[]): ApiLossIncident {
  const { ranges } = incident;
  const runs = unbrokenRuns(ranges);
  return {
    id: incident.id,
    ...incidentFacts(incident, teams),
    openedAt: toInstant(incident.openedAt),
    updatedAt: toInstant(incident.updatedAt),
    closedAt: toInstant(incident.closedAt),
    certainty: incident.certainty,
    lost: runs.reduce((sum, run) => sum + run.to - run.from, 0n).toString(),
    partitionCount: new Set(ranges.map((range) => range.partition)).size,
    causes: [...new Set(ranges.map((range) => range.cause))],
    recordsFrom: toInstant(
      outermost(
        runs.map((run) => run.recordsFrom),
        Math.min,
      ),
    ),
    recordsTo: toInstant(
      outermost(
        runs.map((run) => run.recordsTo),
        Math.max,
      ),
    ),
  };
}

export function presentWholeLossIncident(
  incident: LossIncident,
  teams: readonly Team[],
): ApiWholeLossIncident {
  return {
    ...presentLossIncident(incident, teams),
    ranges: incident.ranges.map(presentRange),
    commitsBefore: presentCommits(incident.commitsBefore),
  };
}
