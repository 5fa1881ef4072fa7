import { STAGINGS } from './stagings';
import { CHECK_INTERVAL_MS, type Forecast, type Observer, type SegmentCount, type Trial } from './trial';

/** Each list names the partitions that count against the method. */
export interface Score {
  unalerted: string[];
  falseAlerts: string[];
  /** Null for a method that gives no time. */
  timing: Timing | null;
  segments: { compared: number; close: number; outOfRange: string[] } | null;
}

export interface Timing {
  tooEarly: string[];
  steadyCases: number;
  outOfTolerance: string[];
  /** The error that nine steady cases in ten stay within. */
  errorMs90: number;
}

/** What docs/reference/accuracy.md promises for one source of segments. */
export interface Targets {
  /** The expected time may be out by one check interval and this share of the time that was left. */
  leadShare: number;
  countHolds(count: SegmentCount): boolean;
}

export const MEASURED: Targets = { leadShare: 0.02, countHolds: ({ counted, real }) => counted === real };
export const ESTIMATED: Targets = {
  leadShare: 0.1,
  countHolds: (count) => isClose(count) || isWithinBatchShare(count),
};

function isClose({ counted, real }: SegmentCount): boolean {
  return counted !== null && Math.abs(counted - real) <= Math.max(1, 0.1 * real);
}

/** A closed segment is anywhere from full to a batch short of it, and Describe rights show no batch's size. */
function isWithinBatchShare({ counted, real, staging: { batchShare = 0 } }: SegmentCount): boolean {
  return counted !== null && Math.abs(counted - real) <= 1 + batchShare * Math.max(counted, real);
}

export function scoreTideline(trial: Trial, observer: Observer, { leadShare, countHolds }: Targets): Score {
  const { watch, forecasts, segmentCounts } = observer;
  const alertAt = (name: string): number | undefined =>
    watch.firingsOf(name).find(({ kind }) => kind === 'retention-risk')?.at;
  return {
    ...scoreAlerts(trial, alertAt),
    falseAlerts: STAGINGS.filter(({ name, inDanger }) => !inDanger && watch.firingsOf(name).length > 0).map(
      ({ name }) => name,
    ),
    timing: scoreTiming(trial, forecasts, leadShare),
    segments: {
      compared: segmentCounts.length,
      close: segmentCounts.filter(isClose).length,
      outOfRange: segmentCounts
        .filter((count) => !countHolds(count))
        .map(({ staging, counted, real }) => `${staging.name} (${counted} for ${real})`),
    },
  };
}

export function scoreUsualRules(trial: Trial): { ratio: Score; age: Score } {
  const { ratioAlertAt, ageAlertAt } = trial.usual;
  return {
    ratio: { ...scoreAlerts(trial, (name) => ratioAlertAt.get(name)), timing: null, segments: null },
    age: {
      ...scoreAlerts(trial, (name) => ageAlertAt.get(name)),
      timing: scoreTiming(trial, trial.usualForecasts, 0.1),
      segments: null,
    },
  };
}

function scoreAlerts(
  { lostAt }: Trial,
  alertAt: (name: string) => number | undefined,
): Pick<Score, 'unalerted' | 'falseAlerts'> {
  return {
    unalerted: [...lostAt].filter(([name, at]) => (alertAt(name) ?? Infinity) >= at).map(([name]) => name),
    falseAlerts: STAGINGS.filter(({ name, inDanger }) => !inDanger && alertAt(name) !== undefined).map(
      ({ name }) => name,
    ),
  };
}

function scoreTiming({ lostAt }: Trial, forecasts: ReadonlyMap<string, Forecast>, leadShare: number): Timing {
  const cases = STAGINGS.flatMap((staging) => {
    const at = lostAt.get(staging.name);
    const forecast = forecasts.get(staging.name);
    if (at === undefined || !forecast) return [];
    const errorMs = Math.abs((forecast.expectedAt ?? Infinity) - at);
    return [{ ...staging, early: at < (forecast.earliestAt ?? Infinity), errorMs, leadMs: at - forecast.at }];
  });
  // The expected time assumes that the group has stopped and that the writers go on as they are.
  const steady = cases.filter(({ traffic, reader }) => traffic === 'steady' && reader === 'stops');
  const errorsMs = steady.map(({ errorMs }) => errorMs).sort((a, b) => a - b);
  return {
    tooEarly: cases.filter(({ early }) => early).map(({ name }) => name),
    steadyCases: steady.length,
    outOfTolerance: steady
      .filter(({ errorMs, leadMs }) => errorMs > CHECK_INTERVAL_MS + leadShare * leadMs)
      .map(({ name }) => name),
    errorMs90: errorsMs[Math.ceil(0.9 * errorsMs.length) - 1] ?? Infinity,
  };
}

/** Each target that was missed, with the partitions that missed it. */
export function missedTargets({ unalerted, falseAlerts, timing, segments }: Score): string[] {
  const tooManyOut = timing !== null && timing.outOfTolerance.length > timing.steadyCases / 10;
  return Object.entries({
    'a loss had no alert before it': unalerted,
    'a group that was never in danger had an alert': falseAlerts,
    'a loss came before its deadline': timing?.tooEarly ?? [],
    'more than one expected time in ten was out of tolerance': tooManyOut ? timing.outOfTolerance : [],
    'a segment count was outside its range': segments?.outOfRange ?? [],
  })
    .filter(([, names]) => names.length > 0)
    .map(([target, names]) => `${target}: ${[...new Set(names)].join(', ')}`);
}
