import { formatCount, formatInstant } from '@tideline/core';
import { playWorlds } from '../simulated/play-worlds';
import { PREVENTION_EVENTS } from './run-prevention';

export interface PreventionReport {
  /** One line for each. */
  breaches: string[];
  counts: [string, number][];
}

export async function playPrevention(seeds: readonly number[], processes: number): Promise<PreventionReport> {
  const breaches: string[] = [];
  const counts = new Map(PREVENTION_EVENTS.map((name) => [name, 0]));
  await playWorlds(seeds, {
    processes,
    prevention: true,
    onWorld({ seed, judgement }) {
      for (const { promise, at, subject, what } of judgement.breaches)
        breaches.push(`Seed ${seed}, ${formatInstant(at)}. ${promise}: ${subject}: ${what}`);
      for (const [name, times] of counts) counts.set(name, times + (judgement.counts[name] ?? 0));
      return false;
    },
  });
  return { breaches, counts: [...counts] };
}

export async function reportOnPrevention(seeds: readonly number[], processes: number): Promise<boolean> {
  const { breaches, counts } = await playPrevention(seeds, processes);
  for (const breach of breaches) console.log(breach);
  console.log(
    `Simulated cluster, advice and holds, seeds ${seeds[0]} to ${seeds.at(-1)}: ${formatCount(breaches.length, 'promise')} broken.`,
  );
  console.log(
    `Came into play: ${counts.map(([name, times]) => `${name} ${times.toLocaleString('en-US')}`).join(', ')}.`,
  );
  return breaches.length === 0 && (seeds.length === 1 || counts.every(([, times]) => times > 0));
}
