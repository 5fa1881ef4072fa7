import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundle, type SourceEdit } from '../../harness/bundle';
import { Worker } from '../../harness/worker';
import type { Judgement } from '../oracle/judgement';
import type { WorldCommands } from './world-worker';

export interface PlayedWorld {
  seed: number;
  judgement: Judgement;
  story: string;
}

export interface PlayOptions {
  processes: number;
  /** Plays a version of the product with this change to its source. */
  edit?: SourceEdit;
  /** True stops the run. */
  onWorld(world: PlayedWorld): boolean | undefined;
}

/** A killed agent is never collected, so a process is replaced after so many worlds. */
const WORLDS_PER_PROCESS = 400;

export async function playWorlds(
  seeds: readonly number[],
  { processes, edit, onWorld }: PlayOptions,
): Promise<void> {
  const script = await bundle(new URL('world-worker.ts', import.meta.url), edit);
  const waiting = [...seeds];
  const playSome = async (): Promise<void> => {
    const folder = mkdtempSync(join(tmpdir(), 'tideline-worlds-'));
    const worker = new Worker<WorldCommands>(script);
    try {
      await worker.call('open', join(folder, 'tideline.db'));
      for (let played = 0; played < WORLDS_PER_PROCESS; played++) {
        const seed = waiting.shift();
        if (seed === undefined) return;
        const world = await worker.call('play', seed).catch((cause: unknown) => {
          throw new Error(`World ${seed} could not be played`, { cause });
        });
        if (onWorld({ seed, ...world })) waiting.length = 0;
      }
    } finally {
      await worker.kill();
      rmSync(folder, { recursive: true, force: true });
    }
  };
  await Promise.all(
    Array.from({ length: processes }, async () => {
      while (waiting.length > 0) await playSome();
    }),
  );
}
