import type { TrackedAlert } from './alert';
import { evaluateObservations } from './evaluate';
import type { AlertBatch } from './notification';
import type { Observation } from './observe/observation';
import { DEFAULT_ALERT_SETTINGS } from './settings';

/** For a cluster that no agent watches any more, so that there is no config to send messages by. */
export function endUnwatched(
  cluster: string,
  open: readonly TrackedAlert[],
  now: number,
  newId: () => string,
): AlertBatch {
  const observations = open.map(
    ({ key }): Observation => ({ key, commits: null, state: 'cleared', resolution: 'gone' }),
  );
  const policy = {
    settings: DEFAULT_ALERT_SETTINGS,
    channels: [],
    routes: [],
    fallbackChannels: [],
    pollIntervalMs: 0,
    remedyBuysMs: 0,
    publicUrl: null,
  };
  const decisions = { silences: [], acknowledgements: [] };
  return evaluateObservations(
    { cluster, sampledAt: now, observations, events: [] },
    { open, decisions, policy, newId },
  ).batch;
}
