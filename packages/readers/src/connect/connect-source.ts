import type { ConnectSettings } from '@tideline/core';
import type { ReaderSource } from '../source';

export function connectSource(settings: ConnectSettings): ReaderSource {
  let hasAnswered = false;
  return {
    name: settings.name,
    async read(signal) {
      // Loaded late, so that an agent without Connect does not hold the engine for its patterns in memory.
      const { readWorker } = await import('./read-worker');
      const findings = await readWorker(settings, hasAnswered, signal);
      hasAnswered = true;
      return findings;
    },
  };
}
