import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatDuration, MINUTE } from '@tideline/core';
import { bundle, type SourceEdit } from '../../harness/bundle';
import { Worker } from '../../harness/worker';
import type { Judgement } from '../oracle/judgement';
import type { WorldCommands } from './world-worker';

export interface PlayedWorld {
  seed: number;
  judgement: Judgement;
  /** Null unless `stories` was asked for. */
  story: string | null;
}

export interface PlayOptions {
  processes: number;
  /** Plays a version of the product with this change to its source. */
  edit?: SourceEdit;
  stories?: boolean;
  /** Plays the worlds of advice and holds instead. */
  prevention?: boolean;
  /** Puts readers' positions outside Kafka. */
  outside?: boolean;
  /** Real time after which a world counts as hung. Three minutes by default, which allows for a crowded machine. */
  hangsAfterMs?: number;
  /** True stops the run. */
  onWorld(world: PlayedWorld): boolean | undefined;
}

/** Bounds what a process can leak. A new one spends about ten seconds on compiling before it is at full speed. */
const WORLDS_PER_PROCESS = 1000;

/** Only another process can end a loop that never yields. */
async function playWithin(
  worker: Worker<WorldCommands>,
  seed: number,
  { stories = false, prevention, outside = false, hangsAfterMs = 3 * MINUTE }: PlayOptions,
): Promise<Omit<PlayedWorld, 'seed'>> {
  let hung = false;
  const watchdog = setTimeout(() => {
    hung = true;
    void worker.kill();
  }, hangsAfterMs);
  try {
    if (prevention) return { judgement: await worker.call('prevent', seed), story: null };
    return await worker.call('play', seed, stories, outside);
  } catch (cause) {
    const what = hung
      ? `hangs: it did not end within ${formatDuration(hangsAfterMs)}`
      : 'could not be played';
    throw new Error(`The world of seed ${seed} ${what}.`, { cause });
  } finally {
    clearTimeout(watchdog);
  }
}

export async function playWorlds(seeds: readonly number[], options: PlayOptions): Promise<void> {
  const { processes, edit, onWorld } = options;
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
        const world = await playWithin(worker, seed, options);
        if (onWorld({ seed, ...world })) waiting.length = 0;
      }
    } catch (error) {
      waiting.length = 0;
      throw error;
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
