import { setTimeout as sleep } from 'node:timers/promises';
import { type ClusterSettings, type ForecastSettings, MINUTE, SECOND } from '@tideline/core';
import { Watch } from '@tideline/core/testing';
import { openClusterSource } from '@tideline/kafka';
import { type LabKafka, MONITOR_ACLS, startKafka } from '@tideline/lab';
import { STAGINGS, type Staging } from './stagings';
import { Truth } from './truth';
import { UsualRules } from './usual-rules';
import { Workload } from './workload';

export const CHECK_INTERVAL_MS = 3 * SECOND;
const POLL_MS = SECOND;
const WARM_UP_MS = 75 * SECOND;
const IDLE_AFTER_MS = 4 * SECOND;
/** Long enough for a changed write rate to be known. */
const FORECAST_AFTER_MS = 18 * SECOND;
const LONGEST_WAIT_MS = 4 * MINUTE;
/** Just after the first write a log is all unread, which would count against the ratio rule unfairly. */
const USUAL_RULES_AFTER_MS = 30 * SECOND;

/** The defaults, shrunk with the retention from days to a minute. */
const FORECAST: Partial<ForecastSettings> = {
  recentRateMs: 16 * SECOND,
  peakSpanMs: 20 * SECOND,
  paceWindowMs: 10 * SECOND,
  stallMinMs: 5 * SECOND,
  stallMaxMs: 20 * SECOND,
  settleMs: 5 * SECOND,
};

export interface Forecast {
  at: number;
  earliestAt: number | null;
  expectedAt: number | null;
}

export interface SegmentCount {
  staging: Staging;
  counted: number | null;
  real: number;
}

export interface Observer {
  watch: Watch;
  forecasts: Map<string, Forecast>;
  segmentCounts: SegmentCount[];
}

export interface Trial {
  disk: Observer;
  describeOnly: Observer;
  usual: UsualRules;
  usualForecasts: Map<string, Forecast>;
  lostAt: Map<string, number>;
}

/** Stages every partition on a real broker, records the forecast once, and waits for the real deletions. */
export async function runTrial(progress: (message: string) => void): Promise<Trial> {
  const properties = { 'log.retention.check.interval.ms': CHECK_INTERVAL_MS };
  const kafka = await startKafka({ users: ['monitor'], properties, onProgress: progress });
  try {
    await kafka.stage.addAcls('monitor', MONITOR_ACLS);
    progress(`Staging ${STAGINGS.length} partitions on Kafka ${kafka.version}`);
    const workloads = await Promise.all(STAGINGS.map((staging) => Workload.start(kafka, staging)));
    return await observe(kafka, workloads, progress);
  } finally {
    await kafka.stop();
  }
}

async function observe(
  kafka: LabKafka,
  workloads: Workload[],
  progress: (message: string) => void,
): Promise<Trial> {
  const truth = new Truth(
    kafka,
    STAGINGS.map(({ name }) => name),
  );
  const settings: ClusterSettings[] = [
    { ...kafka.settings(), logDirs: kafka.logDirs },
    kafka.settings('monitor'),
  ];
  const sources = settings.map(openClusterSource);
  const [disk, describeOnly] = sources.map(
    (source): Observer => ({
      watch: new Watch(source, { intervalMs: POLL_MS, forecast: FORECAST }),
      forecasts: new Map(),
      segmentCounts: [],
    }),
  ) as [Observer, Observer];
  const usual = new UsualRules();
  const startedAt = Date.now();
  const pollFor = async (durationMs: number, done: () => boolean = () => false): Promise<void> => {
    for (const endsAt = Date.now() + durationMs; Date.now() < endsAt && !done(); ) {
      const pause = sleep(POLL_MS);
      await poll(disk, truth);
      await poll(describeOnly, truth);
      if (Date.now() - startedAt > USUAL_RULES_AFTER_MS) usual.observe(describeOnly.watch.assessment);
      await pause;
    }
  };

  try {
    progress('Filling the logs');
    await pollFor(WARM_UP_MS);
    const changed = Promise.all(workloads.map((workload) => workload.endWarmUp()));
    await pollFor(IDLE_AFTER_MS);
    await Promise.all([changed, ...workloads.map((workload) => workload.goIdle())]);
    await pollFor(FORECAST_AFTER_MS - IDLE_AFTER_MS);
    for (const observer of [disk, describeOnly]) recordForecasts(observer);
    const at = describeOnly.watch.assessment.sampledAt;
    const usualForecasts = new Map(
      Array.from(usual.ageDeadlineAt, ([name, due]) => [name, { at, earliestAt: due, expectedAt: due }]),
    );
    progress('Forecast recorded; waiting for the deletions');
    await pollFor(LONGEST_WAIT_MS, () =>
      STAGINGS.every(({ name, inDanger }) => !inDanger || truth.lostAt.has(name)),
    );
    return { disk, describeOnly, usual, usualForecasts, lostAt: truth.lostAt };
  } finally {
    truth.stop();
    await Promise.all(sources.map((source) => source.close()));
  }
}

/** A count is compared only where the files were the same before and after the poll. */
async function poll({ watch, segmentCounts }: Observer, truth: Truth): Promise<void> {
  const before = STAGINGS.map(({ name }) => truth.segmentBases(name).join());
  await watch.poll();
  STAGINGS.forEach((staging, index) => {
    const bases = truth.segmentBases(staging.name);
    if (bases.join() !== before[index]) return;
    const counted = watch.topic(staging.name).segments;
    segmentCounts.push({ staging, counted, real: bases.length });
  });
}

function recordForecasts({ watch, forecasts }: Observer): void {
  for (const { group, earliestLossAt, expectedLossAt } of watch.assessment.subscriptions) {
    forecasts.set(group, {
      at: watch.assessment.sampledAt,
      earliestAt: earliestLossAt,
      expectedAt: expectedLossAt,
    });
  }
}
