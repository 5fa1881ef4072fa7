import { type ApiVolume, presentVolume } from '@tideline/api';
import { groupBy, isOfTeam } from '@tideline/core';
import { namesHold, searchWords, type VolumeKey } from '@tideline/store';
import { ApiError } from '../http/errors';
import { clustersNamed } from '../reads/clusters';
import { clusterHealth } from '../reads/freshness';
import { pageEnd, pageOf, sortKnown } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

function soonestFull(a: ApiVolume, b: ApiVolume): number {
  const never = Number.MAX_SAFE_INTEGER;
  return (a.timeToFullSeconds ?? never) - (b.timeToFullSeconds ?? never) || (b.used ?? -1) - (a.used ?? -1);
}

function keyOf({ cluster, broker, path }: VolumeKey): string {
  return JSON.stringify([cluster, broker, path]);
}

/** A volume that could not be read stays, as it may hold the team's topics. How full one is concerns all who share it. */
async function ofChosenTeam(call: CallOf<'listVolumes'>, volumes: ApiVolume[]): Promise<ApiVolume[]> {
  const team = chosenTeam(call);
  if (!team) return volumes;
  const shares = groupBy(await call.store.current.volumeShares({ cluster: call.query.cluster, team }), keyOf);
  return volumes.flatMap((volume) => {
    const own = shares.get(keyOf(volume));
    if (!own && volume.error === null) return [];
    return {
      ...volume,
      logBytes: own?.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) ?? null,
      topics: volume.topics.filter(({ topic }) => isOfTeam(team, { cluster: volume.cluster, topic })),
    };
  });
}

export async function listVolumes(call: CallOf<'listVolumes'>): Answer<'listVolumes'> {
  const all = (await clustersNamed(call, call.query.cluster)).flatMap((state) => {
    const { error } = clusterHealth(state, call.now);
    const unread = error === null ? {} : { error, outlook: 'unknown' as const };
    return state.volumes.map((volume) => presentVolume(state.cluster, { ...volume, ...unread }));
  });
  const volumes = (await ofChosenTeam(call, all)).sort(soonestFull);
  return { volumes: pageOf(volumes, call.query), ...pageEnd(call.query, volumes.length) };
}

export async function listVolumeTopics(call: CallOf<'listVolumeTopics'>): Answer<'listVolumeTopics'> {
  const { cluster, broker, path, q, dir = 'desc' } = call.query;
  const team = chosenTeam(call);
  const [state] = await clustersNamed(call, cluster);
  const volume = state?.volumes.find((one) => one.broker === broker && one.path === path);
  if (!volume)
    throw new ApiError(
      'not-found',
      `there is no volume "${path}" on broker ${broker} of cluster "${cluster}"`,
    );
  const words = searchWords(q);
  const shares = (await call.store.current.volumeShares({ cluster, team })).filter(
    (share) => share.broker === broker && share.path === path && namesHold(words, [share.topic]),
  );
  const topics = pageOf(
    sortKnown(shares, (share) => share.sizeBytes, dir),
    call.query,
  ).map(({ topic, sizeBytes }) => ({
    topic,
    sizeBytes,
    growthBytesPerSecond: volume.topics.find((named) => named.topic === topic)?.growthBytesPerSecond ?? null,
  }));
  return { topics, ...pageEnd(call.query, shares.length) };
}
