import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Benchmark, type Findings, type Row, type Run, seconds } from './harness/benchmark';
import { formatRows } from './harness/table';
import { benchHistory } from './history/benchmark';
import { benchKills } from './kills/benchmark';
import { benchMemory } from './memory/benchmark';
import { benchPages, benchReview, benchTeamPages } from './pages/benchmark';
import { benchReports } from './pages/reports/benchmark';
import { benchPoll } from './poll/benchmark';
import { benchScale } from './scale/benchmark';
import { benchSpark } from './spark/benchmark';
import { benchTeams } from './teams/benchmark';

interface Stage {
  name: string;
  benchmark: Benchmark;
  /** These time nothing, and so can run while it prepares. */
  meanwhile?: Stage[];
}

const STAGES: Stage[] = [
  { name: 'poll', benchmark: benchPoll },
  { name: 'scale', benchmark: benchScale },
  { name: 'spark', benchmark: benchSpark },
  {
    name: 'pages',
    benchmark: benchPages,
    meanwhile: [
      { name: 'history', benchmark: benchHistory },
      { name: 'kills', benchmark: benchKills },
    ],
  },
  { name: 'review', benchmark: benchReview },
  { name: 'teams', benchmark: benchTeams },
  { name: 'team-pages', benchmark: benchTeamPages },
  { name: 'reports', benchmark: benchReports },
  { name: 'memory', benchmark: benchMemory },
];
const NAMES = STAGES.flatMap((stage) => [stage, ...(stage.meanwhile ?? [])]).map(({ name }) => name);

interface Options {
  names: string[];
  small: boolean;
}

function refuse(reason: string): never {
  console.error(`${reason}\nUsage: npm run bench -- [--small] [--only NAME,...], of ${NAMES.join(', ')}`);
  process.exit(2);
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function parseOptions(): Options {
  try {
    const { values } = parseArgs({
      options: { only: { type: 'string', multiple: true }, small: { type: 'boolean', default: false } },
    });
    const names = values.only?.flatMap((list) => list.split(',')) ?? NAMES;
    const unknown = names.find((name) => !NAMES.includes(name));
    if (unknown !== undefined) refuse(`There is no benchmark "${unknown}".`);
    return { names, small: values.small };
  } catch (error) {
    return refuse(messageOf(error));
  }
}

/** One that fails is a miss, and the others still run. */
async function findingsOf(
  { name, benchmark }: Stage,
  small: boolean,
  alone: Run['alone'],
): Promise<Findings> {
  const folder = mkdtempSync(join(tmpdir(), `tideline-bench-${name}-`));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  try {
    return await benchmark({ small, folder, alone, progress: (text) => console.error(`${name}: ${text}`) });
  } catch (error) {
    const row = { work: name, measured: 'failed', baseline: '', target: '', met: false };
    return { rows: [row], notes: [messageOf(error)] };
  } finally {
    remove();
  }
}

/** Prints each benchmark's findings as soon as it has them. */
async function runStages(stages: readonly Stage[], options: Options): Promise<Row[]> {
  const rows: Row[] = [];
  for (const stage of stages) {
    const others = runStages(stage.meanwhile ?? [], options);
    if (options.names.includes(stage.name)) {
      const startedAt = performance.now();
      const findings = await findingsOf(stage, options.small, others);
      const heading = `${stage.name}, in ${seconds(performance.now() - startedAt)}`;
      console.log(['', heading, formatRows(findings.rows), ...findings.notes, ''].join('\n'));
      rows.push(...findings.rows);
    }
    rows.push(...(await others));
  }
  return rows;
}

const options = parseOptions();
if (process.platform !== 'linux') refuse('The benchmarks read /proc, and so need Linux.');
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`,
);

const allRows = await runStages(STAGES, options);
if (options.names.length > 1) console.log(`${formatRows(allRows)}\n`);
const allMet = allRows.every(({ met }) => met);
console.log(allMet ? 'Every target is met.' : 'A target is missed.');
if (options.small) console.log('This was a small run: the targets are set for the full size.');
process.exit(allMet ? 0 : 1);
