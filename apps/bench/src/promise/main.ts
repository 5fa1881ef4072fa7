import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { count } from '../harness/benchmark';
import { formatRows } from '../harness/table';
import { reportOnCauses } from './causes/report';
import { runMutations } from './mutations/run-mutations';
import { MUTATIONS } from './mutations/table';
import { reportOnPrevention } from './prevention/report';
import { playWorlds } from './simulated/play-worlds';
import { Tally } from './tally';

const USAGE =
  'Usage: npm run sim -- [--broker | --mutations | --prevention | --causes | --outside] --seed N | [--from N] [--worlds N] [--processes N]';
const PROGRESS_EVERY = 500;
const WORLDS = 10_000;
const PREVENTION_WORLDS = 200;
const CAUSE_WORLDS = 1000;
const MOST_WORLDS_PER_MUTATION = 1000;

function refuse(reason: string): never {
  console.error(`${reason}\n${USAGE}`);
  process.exit(2);
}

function readFlags(): Record<string, string | boolean | undefined> {
  const number = { type: 'string' } as const;
  try {
    return parseArgs({
      options: {
        seed: number,
        from: number,
        worlds: number,
        processes: number,
        mutations: { type: 'boolean' },
        broker: { type: 'boolean' },
        prevention: { type: 'boolean' },
        causes: { type: 'boolean' },
        outside: { type: 'boolean' },
      },
    }).values;
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const flags = readFlags();
const outside = flags.outside === true;

function wholeNumber(name: string, byDefault: number): number {
  const text = String(flags[name] ?? byDefault);
  return /^[1-9]\d{0,6}$/.test(text)
    ? Number(text)
    : refuse(`--${name} takes a whole number from 1 to 9,999,999.`);
}

async function replay(seed: number): Promise<boolean> {
  let kept = false;
  await playWorlds([seed], {
    processes: 1,
    stories: true,
    outside,
    onWorld({ story, judgement }) {
      console.log(story);
      kept = judgement.breaches.length === 0;
      return true;
    },
  });
  return kept;
}

async function benchmark(seeds: number[], processes: number): Promise<boolean> {
  const tally = new Tally();
  let played = 0;
  await playWorlds(seeds, {
    processes,
    outside,
    onWorld({ seed, judgement }) {
      tally.add(seed, judgement);
      for (const { promise, subject, what } of judgement.breaches)
        console.log(`Seed ${seed}. ${promise}: ${subject}: ${what}`);
      if (++played % PROGRESS_EVERY === 0) console.error(`${count(played)} simulated worlds played`);
      return false;
    },
  });
  const rows = tally.rows();
  console.log(`\nSimulated cluster, seeds ${seeds[0]} to ${seeds.at(-1)}\n${formatRows(rows)}\n`);
  console.log(
    `Came into play: ${tally.counts.map(([name, times]) => `${name} ${count(times)}`).join(', ')}.`,
  );
  const noisy = [...tally.seedsWith('false'), ...tally.seedsWith('replay')];
  if (noisy.length > 0)
    console.log(`Seeds with a false page, or a page for a safe replay: ${noisy.join(', ')}.`);
  if (tally.neverReached.length > 0) console.log(`Never came into play: ${tally.neverReached.join(', ')}.`);
  return tally.neverReached.length === 0 && rows.every(({ met }) => met);
}

function chosenSeeds(byDefault: number): number[] {
  const first = wholeNumber(flags.seed === undefined ? 'from' : 'seed', 1);
  const length = flags.seed === undefined ? wholeNumber('worlds', byDefault) : 1;
  return Array.from({ length }, (_, index) => first + index);
}

async function onBroker(): Promise<boolean> {
  const { reportOnBroker } = await import('./real/report');
  return reportOnBroker(chosenSeeds(30), wholeNumber('processes', 20));
}

function run(): Promise<boolean> {
  if (flags.broker) return onBroker();
  if (flags.causes) return reportOnCauses(chosenSeeds(CAUSE_WORLDS));
  const processes = wholeNumber('processes', availableParallelism());
  if (flags.prevention) return reportOnPrevention(chosenSeeds(PREVENTION_WORLDS), processes);
  if (flags.seed !== undefined)
    return flags.mutations
      ? refuse('--mutations takes --from and --worlds, not --seed.')
      : replay(wholeNumber('seed', 1));
  const seeds = chosenSeeds(flags.mutations ? MOST_WORLDS_PER_MUTATION : WORLDS);
  return flags.mutations ? runMutations(MUTATIONS, { seeds, processes }) : benchmark(seeds, processes);
}

process.exit((await run()) ? 0 : 1);
