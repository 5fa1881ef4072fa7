import { mostKnown } from '../../math/aggregate';
import type { ClusterAssessment, TopicAssessment } from '../../model/assessment';
import type { HoldObstacle } from '../../model/raise';
import { DAY, MINUTE, SECOND } from '../../text/duration';
import type { Limits } from '../disk-cost';
import { limitsOf } from '../disk-cost';

/** How far ahead the growth of topics that are not held counts. Each step of a hold looks again. */
const OTHERS_AHEAD_MS = DAY;
const DEFAULT_CHECK_INTERVAL_MS = 5 * MINUTE;

/** Bytes to come, by volume. Null where they cannot be told. */
type Gains = Map<string, number | null>;

function keyOf({ broker, path }: { broker: number; path: string }): string {
  return `${broker} ${path}`;
}

/** The most that each volume will hold, with all holds counted together. */
export class DiskBudget {
  private readonly held = new Map<string, Gains>();
  private others: Map<string, Gains> | null = null;
  private readonly checkIntervalMs: number;

  constructor(
    private readonly cluster: ClusterAssessment,
    private readonly maxUsed: number,
  ) {
    this.checkIntervalMs =
      mostKnown(cluster.brokers, (broker) => broker.retentionCheckIntervalMs) ?? DEFAULT_CHECK_INTERVAL_MS;
  }

  /** Counts a topic as held at these limits from now on. */
  book(topic: TopicAssessment, limits: Limits): void {
    this.held.set(topic.topic, this.heldGains(topic, limits));
  }

  /** Tells, for any limits, why the topic cannot be held at them. */
  checkFor(topic: TopicAssessment): (limits: Limits) => HoldObstacle | null {
    const unknown = this.whyUnknown(topic);
    const rest = unknown ? null : this.gainsWithout(topic.topic);
    const volumes = new Map(this.cluster.volumes.map((volume) => [keyOf(volume), volume]));
    return (limits) => {
      const obstacles = Array.from(this.heldGains(topic, limits), ([key, bytes]): HoldObstacle | null => {
        const { broker, path, totalBytes = null, freeBytes = null } = volumes.get(key) ?? {};
        const restBytes = rest?.get(key);
        if (!totalBytes || freeBytes === null || bytes === null || restBytes === null)
          return diskUnknown("a volume's size or a write rate is not known");
        if (totalBytes - freeBytes + bytes + (restBytes ?? 0) <= this.maxUsed * totalBytes) return null;
        const message = `at the peak write rate ${path} on broker ${broker} would pass maxDiskUsed (${Math.round(100 * this.maxUsed)}%)`;
        return { kind: 'max-disk', message };
      });
      const full = obstacles.find((obstacle) => obstacle?.kind === 'max-disk');
      return full ?? unknown ?? obstacles.find((obstacle) => obstacle !== null) ?? null;
    };
  }

  private whyUnknown(topic: TopicAssessment): HoldObstacle | null {
    if (topic.config?.tiered) return diskUnknown('the topic is tiered');
    if (topic.partitions.some(({ replicas }) => replicas.length === 0))
      return diskUnknown('sizes could not be read');
    const { brokers, volumes } = this.cluster;
    // A broker that does not answer hides its replicas too.
    return [...brokers, ...volumes].some(({ error }) => error !== null)
      ? diskUnknown('a broker or volume does not answer')
      : null;
  }

  /** A hold may have to stand for good, so it counts with all that it comes to. */
  private heldGains(topic: TopicAssessment, limits: Limits): Gains {
    return this.gainsOf(topic, limits, Infinity);
  }

  private gainsWithout(name: string): Gains {
    const { topics } = this.cluster;
    this.others ??= new Map(
      topics.map((topic) => [topic.topic, this.gainsOf(topic, limitsOf(topic), OTHERS_AHEAD_MS)]),
    );
    const total: Gains = new Map();
    for (const [topic, usual] of this.others) {
      if (topic !== name) for (const [key, bytes] of this.held.get(topic) ?? usual) add(total, key, bytes);
    }
    return total;
  }

  /** At the peak write rate, because a topic in a lull takes its room back. */
  private gainsOf(
    { config, partitions }: TopicAssessment,
    { timeMs, sizeBytes }: Limits,
    aheadMs: number,
  ): Gains {
    const { segmentBytes = 0, segmentMs = 0 } = config ?? {};
    const gains: Gains = new Map();
    for (const partition of partitions) {
      const rate = partition.peakBytesPerSecond && partition.peakBytesPerSecond / SECOND;
      for (const replica of partition.replicas) {
        if (!rate) {
          add(gains, keyOf(replica), rate);
          continue;
        }
        // Only whole segments go, and only at a check.
        const slackBytes = Math.min(segmentBytes, rate * segmentMs) + rate * this.checkIntervalMs;
        // Compaction and remote storage take closed segments away at a pace that the limits do not tell.
        const isTrimmed = aheadMs < Infinity && (config?.compacts || config?.tiered);
        const keptBytes = isTrimmed ? replica.sizeBytes : Math.min(rate * timeMs, sizeBytes);
        add(
          gains,
          keyOf(replica),
          Math.max(0, Math.min(keptBytes + slackBytes - replica.sizeBytes, rate * aheadMs)),
        );
      }
    }
    return gains;
  }
}

function add(gains: Gains, key: string, bytes: number | null): void {
  const before = gains.get(key);
  gains.set(key, before === null || bytes === null ? null : (before ?? 0) + bytes);
}

function diskUnknown(cause: string): HoldObstacle {
  return { kind: 'disk-unknown', message: `disk use cannot be forecast, as ${cause}` };
}
