import { parseArgs } from 'node:util';
import { formatDuration, SECOND } from '@tideline/core';
import { runScenario, SCENARIOS } from '@tideline/core/testing';
import { meetsTargets, type Score, scoreTideline, scoreUsualRules } from './broker/score';
import { STAGINGS } from './broker/stagings';
import { runTrial, type Trial } from './broker/trial';

function seconds(ms: number): string {
  return `${(ms / SECOND).toFixed(1)} s`;
}

function column({ unalerted, falseAlerts, timing, segments }: Score): Record<string, string | number> {
  return {
    'Losses with no alert before them': unalerted.length,
    'Losses before the earliest time': timing?.tooEarly.length ?? 'gives no time',
    'Expected time within tolerance, steady traffic': timing
      ? `${timing.steadyCases - timing.outOfTolerance.length} of ${timing.steadyCases}`
      : '',
    'Its error, 9 cases in 10': timing ? formatError(timing.errorMs90) : '',
    'Alerts on groups never in danger': falseAlerts.length,
    'Segment counts within tolerance': segments
      ? `${segments.compared - segments.wrong.length} of ${segments.compared}`
      : '',
  };
}

function formatError(ms: number): string {
  return ms < 100 * SECOND ? seconds(ms) : formatDuration(ms);
}

function printCases({ lostAt, disk, describeOnly }: Trial): void {
  const rows = STAGINGS.flatMap(({ name }) => {
    const at = lostAt.get(name);
    const [measured, estimated] = [disk.forecasts.get(name), describeOnly.forecasts.get(name)];
    if (at === undefined || !measured || !estimated) return [];
    const error = (time: number | null): string => (time === null ? 'none' : seconds(time - at));
    const row = {
      lead: seconds(at - measured.at),
      'disk: earliest': error(measured.earliestAt),
      'disk: expected': error(measured.expectedAt),
      'describe: earliest': error(estimated.earliestAt),
      'describe: expected': error(estimated.expectedAt),
    };
    return [[name, row] as const];
  });
  console.log('\nEach forecast less the time of the real loss');
  console.table(Object.fromEntries(rows));
}

async function benchBroker(): Promise<boolean> {
  const trial = await runTrial(console.log);
  printCases(trial);
  const { ratio, age } = scoreUsualRules(trial);
  const ours = {
    'Segments from disk': scoreTideline(trial, trial.disk, 0.02, true),
    'Describe ACLs only': scoreTideline(trial, trial.describeOnly, 0.1, false),
  };
  const columns = Object.entries({ ...ours, 'Lag ÷ length': ratio, 'Polled lag age': age }).map(
    ([name, score]) => [name, column(score)] as const,
  );
  const rows = Object.keys(column(ratio)).map((row) => [
    row,
    Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])),
  ]);
  console.log(`\nReal broker: ${STAGINGS.length} partitions, ${trial.lostAt.size} losses`);
  console.table(Object.fromEntries(rows));

  for (const [name, { unalerted, falseAlerts, timing, segments }] of Object.entries(ours)) {
    const misses = new Set(
      [unalerted, falseAlerts, timing?.tooEarly, timing?.outOfTolerance, segments?.wrong].flatMap(
        (names) => names ?? [],
      ),
    );
    if (misses.size > 0) console.log(`${name}, missed on: ${[...misses].join('; ')}`);
  }
  const asStaged = STAGINGS.every(({ name, inDanger }) => inDanger === trial.lostAt.has(name));
  if (!asStaged) console.log('The losses were not those staged: the machine may be too busy.');
  return asStaged && Object.values(ours).every(meetsTargets);
}

async function benchWeeks(seed: number): Promise<boolean> {
  console.log(`\nSimulated cluster: four weeks each, default settings, seed ${seed}`);
  const rows: Record<string, { met: boolean } & Record<string, unknown>> = {};
  for (const scenario of SCENARIOS) {
    const { alerts, losses, lossesWithoutAlert, leastNoticeMs, passed } = await runScenario(
      scenario,
      seed,
      30 * SECOND,
    );
    const notice = leastNoticeMs === null ? '' : formatDuration(leastNoticeMs);
    rows[scenario.name] = {
      alerts,
      losses,
      'with no alert': lossesWithoutAlert,
      'least notice': notice,
      met: passed,
    };
  }
  console.table(rows);
  return Object.values(rows).every(({ met }) => met);
}

const { values } = parseArgs({
  options: { only: { type: 'string' }, seed: { type: 'string', default: '1' } },
});
if (values.only !== undefined && values.only !== 'broker' && values.only !== 'weeks') {
  console.error('--only takes broker or weeks');
  process.exit(2);
}
const brokerMet = values.only === 'weeks' || (await benchBroker());
const weeksMet = values.only === 'broker' || (await benchWeeks(Number(values.seed)));
console.log(brokerMet && weeksMet ? 'Every target is met.' : 'A target is missed.');
process.exitCode = brokerMet && weeksMet ? 0 : 1;
