import { count } from '../../harness/benchmark';
import type { SourceEdit } from '../../harness/bundle';
import { type Breach, PROMISES } from '../oracle/judgement';
import { playWorlds } from '../simulated/play-worlds';
import type { Mutation } from './table';

export interface Search {
  seeds: readonly number[];
  processes: number;
}

interface Finding {
  seed: number;
  breaches: Breach[];
}

/** The first of the seeds that breaks the promise, whichever process ends first. */
async function firstBreaking(
  promise: Mutation['promise'],
  { seeds, processes }: Search,
  edit?: SourceEdit,
): Promise<Finding | undefined> {
  const findings: Finding[] = [];
  await playWorlds(seeds, {
    processes,
    prevention: typeof promise === 'string',
    ...(edit && { edit }),
    onWorld({ seed, judgement }) {
      const breaches = judgement.breaches.filter(
        (breach) => breach.promise === (typeof promise === 'string' ? promise : PROMISES[promise - 1]),
      );
      if (breaches.length > 0) findings.push({ seed, breaches });
      return findings.length > 0;
    },
  });
  return findings.sort((a, b) => seeds.indexOf(a.seed) - seeds.indexOf(b.seed))[0];
}

/** A breach that the unchanged product shows too says nothing about the mutation. */
async function findFault(
  { promise, edit, seed: likely }: Mutation,
  search: Search,
): Promise<{ seed: number; breach: Breach } | null> {
  let seeds = likely === undefined ? search.seeds : [...new Set([likely, ...search.seeds])];
  for (;;) {
    const found = await firstBreaking(promise, { ...search, seeds }, edit);
    if (!found) return null;
    const unchanged = await firstBreaking(promise, { seeds: [found.seed], processes: 1 });
    const breach = found.breaches.find(
      ({ subject }) => !unchanged?.breaches.some((other) => other.subject === subject),
    );
    if (breach) return { seed: found.seed, breach };
    seeds = seeds.slice(seeds.indexOf(found.seed) + 1);
  }
}

/** Prints a line for each mutation. True if every one broke its promise. */
export async function runMutations(
  mutations: readonly Mutation[],
  search: Search,
  print: (line: string) => void = console.log,
): Promise<boolean> {
  let caught = 0;
  for (const mutation of mutations) {
    const { name, promise } = mutation;
    try {
      const fault = await findFault(mutation, search);
      if (fault) {
        const { subject, what } = fault.breach;
        print(`Caught    ${name}: seed ${fault.seed} breaks promise ${promise}. ${subject}: ${what}`);
        caught += 1;
      } else
        print(
          `SURVIVED  ${name}: it did not break promise ${promise} in ${count(search.seeds.length)} worlds.`,
        );
    } catch (error) {
      print(`FAILED    ${name}: ${(error as Error).message}`);
    }
  }
  print(`Mutations caught: ${caught} of ${mutations.length}.`);
  return caught === mutations.length;
}
