import type { Alert } from '../alerts/alert';
import { leastKnown } from '../math/aggregate';
import type { ClusterAssessment } from '../model/assessment';
import type { MemoryRecord } from '../model/memory-record';
import type { AssessmentPolicy } from '../model/settings';
import { type ClusterSnapshot, failedSnapshot } from '../model/snapshot';
import type { ClusterSource } from '../model/source';
import { WEEK } from '../text/duration';
import type { TopicView } from '../topic/topic-view';
import { assessCluster } from './assess-cluster';
import { Checkpoints } from './checkpoints';
import { adoptClockSkew, measureClockSkew } from './clock-skew';
import type { ClusterMemory } from './cluster-memory';
import { restoreMemory } from './memory-codec';
import { type ObservedCluster, observeCluster } from './observe-cluster';
import type { Poll } from './poll';

const DEFAULT_COMMIT_RETENTION_MS = WEEK;

/** Carries what the forecast has learnt about one cluster from poll to poll, and across restarts. */
export class ClusterTracker {
  private readonly memory: ClusterMemory;
  private readonly checkpoints: Checkpoints;
  private cold = true;
  /** Once the last instance of a class is collected, V8 discards all the code that it had optimised for it. */
  protected keptForV8: TopicView | undefined;

  constructor(records: readonly MemoryRecord[] = []) {
    this.memory = restoreMemory(records);
    this.checkpoints = new Checkpoints(records.map((record) => record.key));
  }

  get knownTopics(): string[] {
    return [...this.memory.topics.keys()];
  }

  /** Those that had commits when last read. */
  get knownGroups(): string[] {
    const groups = new Set<string>();
    for (const { subscriptions } of this.memory.topics.values()) {
      for (const { group, commitsGoneAt } of subscriptions.values())
        if (commitsGoneAt === null) groups.add(group);
    }
    return [...groups];
  }

  /** Call it before `observe`. Gives how far the agent's clock is behind the records'. */
  async followClock(
    source: ClusterSource,
    snapshot: ClusterSnapshot,
    timing: Parameters<typeof measureClockSkew>[3],
  ): Promise<number> {
    this.checkpoints.stopPreparing();
    const behindMs = await measureClockSkew(source, snapshot, this.memory, timing);
    for (const changed of adoptClockSkew(this.memory, behindMs)) this.checkpoints.markUrgent(changed);
    return behindMs;
  }

  /** The first half of a poll. Timestamps are probed between this and `assess`. */
  observe(read: ClusterSnapshot, policy: AssessmentPolicy): ObservedCluster {
    this.checkpoints.stopPreparing();
    const snapshot = this.refuseOtherCluster(read, policy.cluster.name);
    const { facts } = this.memory;
    facts.commitRetentionMs =
      leastKnown(snapshot.brokers, (broker) => broker.commitRetentionMs) ?? facts.commitRetentionMs;
    const poll: Poll = {
      now: snapshot.sampledAt,
      snapshot,
      policy,
      cold: this.cold,
      commitRetention: {
        ms: facts.commitRetentionMs ?? DEFAULT_COMMIT_RETENTION_MS,
        assumed: facts.commitRetentionMs === null,
      },
      events: [],
      losses: [],
      notices: [],
      markUrgent: (memory) => this.checkpoints.markUrgent(memory),
    };
    if (!snapshot.error) this.cold = false;
    const observed = observeCluster(this.memory, poll);
    this.keptForV8 = observed.topics[0]?.view;
    return observed;
  }

  assess(observed: ObservedCluster, simulated: boolean): ClusterAssessment {
    return assessCluster(this.memory, observed, simulated);
  }

  /** Takes the open alerts after a poll. The idle readers that a page has named do not page again. */
  notePages(alerts: readonly Pick<Alert, 'idleReaders'>[]): void {
    for (const { group, topic } of alerts.flatMap(({ idleReaders }) => idleReaders)) {
      const memory = this.memory.topics.get(topic)?.subscriptions.get(group);
      if (memory?.unproven !== 'idle') continue;
      memory.unproven = 'named';
      this.checkpoints.markUrgent(memory);
    }
  }

  /** Does a little of the next checkpoint's work, for a poll that waits for the brokers. False when none is left. */
  prepareCheckpoint(): boolean {
    return this.checkpoints.prepareOne();
  }

  /** `due` goes with each poll's transaction, and `all` at shutdown. */
  checkpoint(scope: 'due' | 'all'): MemoryRecord[] {
    return this.checkpoints.take(this.memory, scope);
  }

  /** The last checkpoint was not saved, so the next one repeats it. */
  checkpointFailed(): void {
    this.checkpoints.failed();
  }

  /** Another cluster's offsets, held against this one's history, would show as losses and rewinds. */
  private refuseOtherCluster(snapshot: ClusterSnapshot, name: string): ClusterSnapshot {
    const { facts } = this.memory;
    if (snapshot.clusterId === null || snapshot.clusterId === facts.clusterId) return snapshot;
    if (facts.clusterId === null) {
      facts.clusterId = snapshot.clusterId;
      this.checkpoints.markUrgent(facts);
      return snapshot;
    }
    return failedSnapshot(
      `The history of "${name}" belongs to Kafka cluster ${facts.clusterId}, but these brokers are cluster ${snapshot.clusterId}. Give the new cluster another name in the config, or use another --database.`,
      snapshot.sampledAt,
    );
  }
}
