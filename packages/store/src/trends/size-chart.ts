import { DAY, HOUR, leastKnown, sumKnown } from '@tideline/core';
import { orNull } from '../codec/frame';
import { planChart } from '../read/chart-points';
import type { Resolution } from '../read/series-history';
import { periodBefore, type TrendPoint } from '../types/trends';
import { type ClusterHistory, type ClusterReading, readClusterHistories, readingAt } from './cluster-history';
import { isWithin, type TrendScope } from './periods';
import { sortIntoSteps } from './steps';
import { readTeamSizes, type TeamTopic, teamTopics } from './team-sizes';

/** A team's size is summed from its topics, so a large team gets fewer points, and no single polls. */
const MOST_TEAM_ROWS = 12_000;
const MOST_TEAM_CHUNKS = 400;
const MOST_TOPICS_BY_POLL = 40;
const LEAST_POINTS = 12;
/** A point can take its size from a poll before the period, at the longest of intervals. */
const LEAD_MS = HOUR;

export interface SizeChart {
  stepMs: number;
  points: Omit<TrendPoint, 'losses'>[];
  /** Over both periods. */
  histories: ClusterHistory[];
}

function stepFor(
  { from, to }: TrendScope,
  maxPoints: number,
  topics: readonly TeamTopic[] | undefined,
): number {
  const count = topics?.length ?? 0;
  const points = Math.min(maxPoints, Math.max(LEAST_POINTS, MOST_TEAM_ROWS / count));
  const { stepMs } = planChart({ from, to, maxPoints: points }, 92 * DAY);
  const byPoll = count <= MOST_TOPICS_BY_POLL && (count * 2 * (to - from)) / HOUR <= MOST_TEAM_CHUNKS;
  return byPoll ? stepMs : Math.max(stepMs, HOUR);
}

function resolutionOf(stepMs: number): { resolution: Resolution; unitMs: number } {
  if (stepMs < HOUR) return { resolution: 'poll', unitMs: stepMs };
  return stepMs < DAY ? { resolution: 'hour', unitMs: HOUR } : { resolution: 'day', unitMs: DAY };
}

/** The period's start, each round step, and the latest poll. */
function timesOf(scope: TrendScope, stepMs: number): number[] {
  const times = new Set([scope.from]);
  for (let at = Math.ceil(scope.from / stepMs) * stepMs; at <= scope.to; at += stepMs) times.add(at);
  if (isWithin(scope, scope.polledAt)) times.add(scope.polledAt);
  return [...times].sort((a, b) => a - b);
}

/** One for each cluster that was watched then. A cluster that is out of reach must not look like shrinking. */
function readingsAt(histories: readonly ClusterHistory[], at: number): ClusterReading[] | 'gap' | 'inside' {
  const found = histories
    .filter(
      ({ cluster, readings }) =>
        (cluster.goneAt ?? at) >= at && Math.min(cluster.firstAt, readings[0]?.firstAt ?? at) <= at,
    )
    .map((history) => readingAt(history, at));
  if (found.length === 0 || found.includes('gap')) return 'gap';
  return found.every((reading) => typeof reading !== 'string') ? found : 'inside';
}

/** Stored bytes at round times through the period, beside those of the period before. */
export async function readSizeChart(scope: TrendScope, maxPoints: number): Promise<SizeChart> {
  const { from, to } = scope;
  const both = { from: periodBefore(scope).from - LEAD_MS, to };
  const topics = scope.team && (await teamTopics({ ...scope, ...both }));
  const stepMs = stepFor(scope, maxPoints, topics);
  const { resolution, unitMs } = resolutionOf(stepMs);
  const histories = await readClusterHistories(scope, both, resolution);
  const sized = histories.filter(
    ({ cluster, readings }) =>
      readings.some(({ sizeBytes }) => !Number.isNaN(sizeBytes)) &&
      (topics?.some(({ clusterId }) => clusterId === cluster.id) ?? true),
  );

  const shiftMs = Math.round((to - from) / unitMs) * unitMs;
  const moments = timesOf(scope, stepMs)
    .map((at) => ({ at, now: readingsAt(sized, at) }))
    // Where history is coarser than the step, a point between two polls would repeat the first.
    .filter(({ at, now }) => {
      if (at === from || now === 'gap') return true;
      return now !== 'inside' && now.some(({ lastAt }) => at - lastAt < stepMs);
    })
    .map((moment) => ({ ...moment, before: readingsAt(sized, moment.at - shiftMs) }));

  const used = moments
    .flatMap(({ now, before }) => [now, before].flat())
    .filter((one) => typeof one !== 'string');
  const sizeOf = topics
    ? await readTeamSizes(scope, topics, used, resolution === 'poll' ? 'polls' : 'rollups')
    : (reading: ClusterReading): number => reading.sizeBytes;
  const total = (readings: ClusterReading[] | string): number | null =>
    typeof readings === 'string' ? null : sumKnown(readings, sizeOf);
  const inSteps = sortIntoSteps(
    moments,
    topics ? [] : histories.flatMap(({ readings }) => readings),
    ({ lastAt }) => lastAt,
  );
  const points = moments.map(({ at, now, before }, index) => ({
    at,
    sizeBytes: total(now),
    sizeBytesBefore: total(before),
    leastHeadroomMs: leastKnown(inSteps[index] ?? [], (reading) => orNull(reading.leastHeadroomMs)),
  }));
  return { stepMs, points, histories };
}
