import type { PartitionView } from '../log/partition-view';
import type { VolumeAssessment } from '../model/assessment';
import type { VolumeSnapshot } from '../model/snapshot';
import { SECOND } from '../text/duration';
import type { TopicView } from '../topic/topic-view';
import { bytesGainedAfter, growthOf, mostBytesGainedBy } from './growth';
import { HORIZON_MS, timeToGain } from './time-to-full';

type Share = VolumeAssessment['topics'][number];

interface Load {
  /** The partitions whose growth is known. */
  growing: PartitionView[];
  /** As if each were at its largest at the same time. */
  mostBytesGained: number;
  unknownReplicas: number;
  shares: Share[];
}

const LISTED_TOPICS = 10;

/** Adds up what each volume holds, a topic at a time. */
export class VolumeLoads {
  /** By broker, then by path. */
  private readonly loads = new Map<number, Map<string, Load>>();

  /** `spanMs` is the time ahead over which the growth rates are stated. */
  constructor(
    private readonly volumes: readonly VolumeSnapshot[],
    private readonly spanMs: number,
  ) {
    for (const { broker, path } of volumes) {
      const onBroker = this.loads.get(broker) ?? new Map<string, Load>();
      const load = { growing: [], mostBytesGained: 0, unknownReplicas: 0, shares: [] };
      this.loads.set(broker, onBroker.set(path, load));
    }
  }

  add(topic: TopicView): void {
    for (const snapshot of topic.partitions) {
      if (!snapshot) continue;
      const view = topic.viewOf(snapshot.partition);
      const growth = view && growthOf(view);
      for (const { broker, path, sizeBytes } of snapshot.replicas) {
        const load = this.loads.get(broker)?.get(path);
        if (!load) continue;
        const share = shareOf(load, topic.memory.topic);
        share.sizeBytes += sizeBytes;
        if (!view || !growth) {
          load.unknownReplicas += 1;
          continue;
        }
        load.growing.push(view);
        load.mostBytesGained += mostBytesGainedBy(growth, HORIZON_MS);
        const bytesPerSecond = (bytesGainedAfter(growth, this.spanMs) * SECOND) / this.spanMs;
        share.growthBytesPerSecond = (share.growthBytesPerSecond ?? 0) + bytesPerSecond;
      }
    }
  }

  assess(): VolumeAssessment[] {
    return this.volumes.map((volume) =>
      assessVolume(volume, this.loads.get(volume.broker)?.get(volume.path)),
    );
  }
}

function shareOf({ shares }: Load, topic: string): Share {
  const last = shares.at(-1);
  if (last?.topic === topic) return last;
  const share = { topic, sizeBytes: 0, growthBytesPerSecond: null };
  shares.push(share);
  return share;
}

function rising(share: Share): number {
  return Math.max(0, share.growthBytesPerSecond ?? 0);
}

function byGrowthThenSize(a: Share, b: Share): number {
  return rising(b) - rising(a) || b.sizeBytes - a.sizeBytes || (a.topic < b.topic ? -1 : 1);
}

function assessVolume(volume: VolumeSnapshot, load: Load | undefined): VolumeAssessment {
  const unknown = {
    logBytes: null,
    growthBytesPerSecond: null,
    timeToFullMs: null,
    outlook: 'unknown' as const,
  };
  if (!load || volume.error) return { ...volume, ...unknown, topics: [] };

  const { shares } = load;
  const topics = shares.toSorted(byGrowthThenSize).slice(0, LISTED_TOPICS);
  const logBytes = shares.reduce((sum, share) => sum + share.sizeBytes, 0);
  // A few unreadable partitions leave the outlook standing; when most are, it would be a guess.
  if (load.unknownReplicas > load.growing.length) return { ...volume, ...unknown, logBytes, topics };

  const growthBytesPerSecond = shares.reduce((sum, share) => sum + (share.growthBytesPerSecond ?? 0), 0);
  if (volume.freeBytes === null) return { ...volume, ...unknown, logBytes, growthBytesPerSecond, topics };
  const timeToFullMs = timeToFull(load, volume.freeBytes);
  const outlook = timeToFullMs === null ? 'stable' : 'filling';
  return { ...volume, logBytes, growthBytesPerSecond, timeToFullMs, outlook, topics };
}

function timeToFull({ growing, mostBytesGained }: Load, freeBytes: number): number | null {
  if (mostBytesGained < freeBytes) return null;
  return timeToGain(
    growing.map(growthOf).filter((growth) => growth !== null),
    freeBytes,
  );
}
