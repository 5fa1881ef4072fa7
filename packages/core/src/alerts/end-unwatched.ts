import type { TrackedAlert } from './alert';
import { type ChannelSummary, typeThatTakes } from './channel';
import { evaluateObservations } from './evaluate';
import type { AlertBatch } from './notification';
import type { Observation } from './observation';
import { DEFAULT_ALERT_SETTINGS } from './settings';

/** One that is not among the `known` may be in another config. Only a pager that keeps incidents is planned apart. */
function channelsTold(open: readonly TrackedAlert[], known: readonly ChannelSummary[]): ChannelSummary[] {
  const notices = new Map(open.flatMap(({ notices }) => notices).map((notice) => [notice.channel, notice]));
  return [...notices].map(
    ([name, { incidents }]) =>
      known.find((channel) => channel.name === name) ?? {
        name,
        type: typeThatTakes(incidents.length > 0 ? 'incidents' : 'messages'),
        pager: false,
      },
  );
}

/** For alerts that no agent follows any more, so that only their notices say who must hear of the end. */
export function endUnwatched(
  cluster: string,
  open: readonly TrackedAlert[],
  known: readonly ChannelSummary[],
  now: number,
  newId: () => string,
): AlertBatch {
  const observations = open.map(
    ({ key }): Observation => ({ key, commits: null, state: 'cleared', resolution: 'gone' }),
  );
  const policy = {
    settings: DEFAULT_ALERT_SETTINGS,
    channels: channelsTold(open, known),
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
