import { unwatchFile, watchFile } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '@tideline/config';
import { describeError } from '../cli/errors';
import type { Logger } from '../log';

const CHECK_FILE_MS = 1000;
/** An editor may write a file in several steps. */
const SETTLE_MS = 200;
/** What mends a refused config may be in a file that is not watched yet, such as a new team's. */
const RETRY_MS = 5000;

export interface ConfigWatch {
  initial: Config;
  load(): Config;
  /** Throws to refuse a config. */
  accept(config: Config): void | Promise<void>;
  log: Logger;
}

function filesOf({ file, includes }: Config): string[] {
  return file ? [file, ...includes] : [];
}

/** Reloads when one of its files changes and on SIGHUP. Returns the function that stops it. */
export function watchConfig({ initial, load, accept, log }: ConfigWatch): () => void {
  let reloads = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let watched: string[] = [];
  let isStopped = false;

  // Polling follows the renames of editors and the swapped links of Kubernetes, which change events miss.
  function watch(files: string[]): void {
    for (const file of watched) if (!files.includes(file)) unwatchFile(file, schedule);
    for (const file of new Set(files))
      if (!watched.includes(file)) watchFile(file, { interval: CHECK_FILE_MS, persistent: false }, schedule);
    watched = files;
  }

  async function reload(loggedFault?: string): Promise<void> {
    try {
      const config = load();
      watch(filesOf(config));
      await accept({ ...config, listen: initial.listen, databaseUrl: initial.databaseUrl });
      log.level = config.log.level;
      log.info('config reloaded');
      const fixed = (of: Config): unknown[] => [of.listen, of.databaseUrl, of.log.format];
      if (!isDeepStrictEqual(fixed(config), fixed(initial))) {
        log.warn('listen, database and log.format change only with a restart');
      }
    } catch (error) {
      const fault = describeError(error);
      if (fault !== loggedFault) log.error(`config not reloaded; the old one stays in force: ${fault}`);
      if (!timer && !isStopped) reloadIn(RETRY_MS, fault);
    }
  }

  function reloadIn(waitMs: number, loggedFault?: string): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      reloads = reloads.then(() => reload(loggedFault));
    }, waitMs);
  }

  function schedule(): void {
    reloadIn(SETTLE_MS);
  }

  watch(filesOf(initial));
  process.on('SIGHUP', schedule);
  return () => {
    isStopped = true;
    clearTimeout(timer);
    watch([]);
    process.off('SIGHUP', schedule);
  };
}
