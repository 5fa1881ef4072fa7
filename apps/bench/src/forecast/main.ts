import { parseArgs } from 'node:util';
import { formatDuration, SECOND } from '@tideline/core';
import { runScenario, SCENARIOS } from '@tideline/core/testing';
import {
  ESTIMATED,
  MEASURED,
  missedTargets,
  type Score,
  scoreTideline,
  scoreUsualRules,
} from './broker/score';
import { STAGINGS } from './broker/stagings';
import { runTrial, type Trial } from './broker/trial';

function seconds(ms: number): string {
  return `${(ms / SECOND).toFixed(1)} s`;
}

function column({ unalerted, falseAlerts, timing, segments }: Score): Record<string, string | number> {
  return {
    'Losses with no alert before them': unalerted.length,
    'Losses before the deadline': timing?.tooEarly.length ?? 'gives no time',
    'Expected time within tolerance, steady traffic': timing
      ? `${timing.steadyCases - timing.outOfTolerance.length} of ${timing.steadyCases}`
      : '',
    'Its error, 9 cases in 10': timing ? formatError(timing.errorMs90) : '',
    'Alerts on groups never in danger': falseAlerts.length,
    'Segment counts within 1 or 10%': segments ? `${segments.close} of ${segments.compared}` : '',
    'Segment counts outside the promised range': segments?.outOfRange.length ?? '',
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
      'disk: deadline': error(measured.earliestAt),
      'disk: expected': error(measured.expectedAt),
      'describe: deadline': error(estimated.earliestAt),
      'describe: expected': error(estimated.expectedAt),
    };
    return [[name, row] as const];
  });
  console.log('\nEach forecast less the time of the real loss');
  console.table(Object.fromEntries(rows));
}

/** Prints its figures, and returns the targets that were missed. */
async function benchBroker(): Promise<string[]> {
  const trial = await runTrial(console.log);
  printCases(trial);
  const { ratio, age } = scoreUsualRules(trial);
  const ours = {
    'Segments from disk': scoreTideline(trial, trial.disk, MEASURED),
    'Describe ACLs only': scoreTideline(trial, trial.describeOnly, ESTIMATED),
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

  const misses = Object.entries(ours).flatMap(([name, score]) =>
    missedTargets(score).map((miss) => `${name}: ${miss}`),
  );
  const unstaged = STAGINGS.filter(({ name, inDanger }) => inDanger !== trial.lostAt.has(name)).map(
    ({ name }) => name,
  );
  if (unstaged.length > 0)
    misses.push(`The losses were not those staged, so the machine may be too busy: ${unstaged.join(', ')}`);
  return misses;
}

/** Prints its figures, and returns the targets that were missed. */
async function benchWeeks(seed: number): Promise<string[]> {
  console.log(`\nSimulated cluster: four weeks each, default settings, seed ${seed}`);
  const rows: Record<string, Record<string, string | number>> = {};
  const misses: string[] = [];
  for (const scenario of SCENARIOS) {
    const { alerts, losses, lossesWithoutAlert, leastNoticeMs, unmet } = await runScenario(
      scenario,
      seed,
      30 * SECOND,
    );
    const notice = leastNoticeMs === null ? '' : formatDuration(leastNoticeMs);
    rows[scenario.name] = { alerts, losses, 'with no alert': lossesWithoutAlert, 'least notice': notice };
    misses.push(...unmet.map((miss) => `${scenario.name}: ${miss}`));
  }
  console.table(rows);
  return misses;
}

const { values } = parseArgs({
  options: { only: { type: 'string' }, seed: { type: 'string', default: '1' } },
});
if (values.only !== undefined && values.only !== 'broker' && values.only !== 'weeks') {
  console.error('--only takes broker or weeks');
  process.exit(2);
}
const misses = [
  ...(values.only === 'weeks' ? [] : await benchBroker()),
  ...(values.only === 'broker' ? [] : await benchWeeks(Number(values.seed))),
];
console.log(misses.length === 0 ? 'Every target is met.' : ['Missed:', ...misses].join('\n  '));
process.exitCode = misses.length === 0 ? 0 : 1;
