import { PUSHED_SOURCE, type SourceReading } from '../model/reader';
import type { ClusterMemory } from './cluster-memory';

/** Every cluster is asked for pushed positions. Where none is guarded, a database that fails is no blind spot. */
export function withoutUnusedPushes(
  { topics }: ClusterMemory,
  readings: readonly SourceReading[],
): readonly SourceReading[] {
  const others = readings.filter(({ source, readers }) => source !== PUSHED_SOURCE || readers.length > 0);
  if (others.length === readings.length) return readings;
  for (const { subscriptions } of topics.values())
    for (const { outside } of subscriptions.values()) if (outside?.source === PUSHED_SOURCE) return readings;
  return others;
}
