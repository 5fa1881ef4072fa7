import { expect, test } from 'vitest';
import { type PlayedWorld, type PlayOptions, playWorlds } from './play-worlds';

async function play(seeds: number[], options: Partial<PlayOptions> = {}): Promise<PlayedWorld[]> {
  const worlds: PlayedWorld[] = [];
  await playWorlds(seeds, {
    processes: 1,
    stories: true,
    onWorld: (world) => void worlds.push(world),
    ...options,
  });
  return worlds;
}

test('a seed tells the same story in another process, and after other seeds', async () => {
  const seeds = [12, 13, 17];
  const forwards = await play(seeds);
  const backwards = await play([...seeds].reverse());
  expect(forwards.map(({ story }) => story)).toEqual(
    seeds.map((seed) => expect.stringContaining(`seed=${seed} `)),
  );
  expect(backwards.reverse()).toEqual(forwards);
});

test('a world that hangs ends the run, and is named', async () => {
  const find = 'const trace = ';
  const edit = { file: 'apps/bench/src/promise/simulated/world-worker.ts', find, put: `for (;;); ${find}` };
  await expect(play([7, 8], { edit, hangsAfterMs: 200 })).rejects.toThrow('The world of seed 7 hangs');
});
