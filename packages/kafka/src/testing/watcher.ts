import {
  type ClusterAssessment,
  type ClusterSettings,
  type ClusterSnapshot,
  type ClusterSource,
  DEFAULT_FORECAST_SETTINGS,
  emptyClusterMemory,
  type GroupSnapshot,
  pollCluster,
  type SubscriptionAssessment,
  type TopicSnapshot,
} from '@tideline/core';
import { openClusterSource } from '../cluster/cluster-reader';

const PATIENT_MS = 60_000;

/** Polls a cluster as the agent does, and keeps what was read beside the verdict on it. */
export class Watcher {
  readonly source: ClusterSource;
  private readonly memory = emptyClusterMemory();
  private latest: { snapshot: ClusterSnapshot; assessment: ClusterAssessment } | null = null;

  constructor(private readonly settings: ClusterSettings) {
    this.source = openClusterSource(settings);
  }

  async poll(timeoutMs: number = PATIENT_MS): Promise<this> {
    let snapshot: ClusterSnapshot | undefined;
    const recording: ClusterSource = {
      simulated: false,
      read: async (request) => {
        snapshot = await this.source.read(request);
        return snapshot;
      },
      findOffsets: (queries, ms) => this.source.findOffsets(queries, ms),
      rereadCommits: (groups, ms) => this.source.rereadCommits(groups, ms),
      close: () => this.source.close(),
    };
    const policy = {
      cluster: this.settings,
      forecast: DEFAULT_FORECAST_SETTINGS,
      rules: [],
      retirements: [],
      intervalMs: 30_000,
      once: false,
    };
    const assessment = await pollCluster(recording, this.memory, policy, { now: Date.now, timeoutMs });
    this.latest = { snapshot: found(snapshot, 'snapshot'), assessment };
    return this;
  }

  get snapshot(): ClusterSnapshot {
    return found(this.latest, 'poll').snapshot;
  }

  get assessment(): ClusterAssessment {
    return found(this.latest, 'poll').assessment;
  }

  topic(name: string): TopicSnapshot {
    return found(
      this.snapshot.topics.find((topic) => topic.name === name),
      `topic ${name}`,
    );
  }

  group(id: string): GroupSnapshot {
    return found(
      this.snapshot.groups.find((group) => group.id === id),
      `group ${id}`,
    );
  }

  subscription(group: string, topic: string): SubscriptionAssessment {
    const match = this.assessment.subscriptions.find((each) => each.group === group && each.topic === topic);
    return found(match, `subscription of ${group} to ${topic}`);
  }
}

/** Cases that share a broker keep apart by the prefix of their names. */
export function scopedTo(prefix: string, settings: ClusterSettings): ClusterSettings {
  const filter = { include: [`${prefix}*`], exclude: [] };
  return { ...settings, topics: filter, groups: filter };
}

/** Makes watchers for a test file, and closes them together. */
export class Watchers {
  private readonly all: Watcher[] = [];

  watch(settings: ClusterSettings): Watcher {
    const watcher = new Watcher(settings);
    this.all.push(watcher);
    return watcher;
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map(({ source }) => source.close()));
  }
}

function found<Value>(value: Value | null | undefined, what: string): Value {
  if (value === null || value === undefined) throw new Error(`There is no ${what}`);
  return value;
}
