import type { ClusterEvent, VolumeAssessment } from '@tideline/core';
import type { ApiEvent, ApiVolume } from '../shapes/cluster';
import * as shapes from '../shapes/cluster';
import { shaped } from './shaped';
import { toInstant, toSeconds } from './units';

export function presentVolume(cluster: string, volume: VolumeAssessment): ApiVolume {
  const { totalBytes, freeBytes } = volume;
  return shaped(shapes.volume, {
    ...volume,
    cluster,
    used: totalBytes && freeBytes !== null ? 1 - freeBytes / totalBytes : null,
    timeToFullSeconds: toSeconds(volume.timeToFullMs),
  });
}

export function presentEvent(cluster: string, event: ClusterEvent): ApiEvent {
  const { kind, topic, group, message, change } = event;
  return { cluster, kind, at: toInstant(event.at), topic, group, message, change };
}
