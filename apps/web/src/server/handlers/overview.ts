import { type ApiClusterHealth, type ApiOverview, presentReport, toInstant } from '@tideline/api';
import { isChannelOfTeam, narrowToTeam, silenceState } from '@tideline/core';
import { allPages } from '@tideline/store';
import { streamed } from '../http/respond';
import { awaitedClusters, clustersNamed } from '../reads/clusters';
import { countByStatus } from '../reads/counts';
import { clusterHealth } from '../reads/freshness';
import { readNotChecked } from '../reads/not-checked';
import { renderedOnce } from '../reads/rendered-once';
import { chosenTeam } from '../reads/team';
import { verdictOf } from '../reads/verdict';
import type { Answer, CallOf } from './handler';

export async function getReport(call: CallOf<'getReport'>): Promise<Response> {
  const chunks = await renderedOnce(
    call,
    { name: 'report', partitions: true, team: chosenTeam(call) },
    (clusters) => [JSON.stringify(presentReport(clusters, call.config.teams))],
  );
  return streamed(chunks, { 'content-type': 'application/json' });
}

function blindSpotsOf({ cluster, freshness, error, problems }: ApiClusterHealth): ApiOverview['blindSpots'] {
  if (freshness === 'fresh') return problems.map(({ input, ...problem }) => ({ cluster, ...problem }));
  return [{ cluster, kind: freshness, message: error ?? '' }];
}

export async function getOverview(call: CallOf<'getOverview'>): Answer<'getOverview'> {
  const { store, now } = call;
  const { cluster } = call.query;
  const team = chosenTeam(call);
  const states = (await clustersNamed(call, cluster)).map((state) => narrowToTeam(team, state));
  const [counts, dormantCounts, retired, stalled, noDeadline, alerts, openLosses, silences, channels] =
    await Promise.all([
      countByStatus(call, states, { team, dormant: false, retired: false }),
      countByStatus(call, states, { team, dormant: true, retired: false }),
      store.current.subscriptions({ cluster, team, retired: true, limit: 0 }),
      store.current.subscriptions({ cluster, team, stalled: true, limit: 0 }),
      store.current.subscriptions({ cluster, team, noDeadline: true, dormant: false, limit: 0 }),
      store.alerts.counts({ cluster, team, state: 'firing' }),
      store.losses.count({ cluster, team, open: true }),
      allPages((page) => store.alerts.silences({ ended: false, now, team, ...page })),
      store.alerts.channels(),
    ]);
  const clusters = states.map((state) => clusterHealth(state, now));
  const awaited = awaitedClusters(call, states)
    .filter((name) => cluster === undefined || name === cluster)
    .map((name) => ({
      cluster: name,
      kind: 'stale' as const,
      message: 'No agent has polled this cluster yet.',
    }));
  // A shared channel carries a team's alerts too.
  const isHeard = (channel: string): boolean =>
    isChannelOfTeam(team, channel) || isChannelOfTeam(team && { ...team, name: null }, channel);
  const overview = {
    now: toInstant(now),
    clusters,
    counts,
    dormantCounts,
    retired: retired.total,
    stalled: stalled.total,
    noDeadline: noDeadline.total,
    openAlerts: alerts.reduce((sum, { count }) => sum + count, 0),
    openLosses,
    activeSilences: silences.filter((silence) => silenceState(silence, now) === 'active').length,
    failingChannels: channels
      .filter(({ name, error }) => error !== null && isHeard(name))
      .map(({ name }) => name),
    blindSpots: [...clusters.flatMap(blindSpotsOf), ...awaited],
  };
  const verdict = verdictOf(overview);
  const notChecked = verdict === 'all-clear' ? await readNotChecked(store, states, team) : [];
  return { verdict, notChecked, ...overview };
}
