import type { Unlimited } from '@tideline/core';
import {
  type GroupSpec,
  SimulatedCluster,
  type SimulatedGroup,
  type SimulatedTopic,
} from '@tideline/lab/simulated';
import { subjectOf } from '../oracle/messages';
import { type Action, type Habit, RECORD_BYTES, type ReaderPlan, type WorldPlan } from '../plan';
import type { Sighting } from '../trace';

const HABITS: Partial<Record<Habit, Partial<GroupSpec>>> = {
  'commits-after-reading': { commits: 'after-reading' },
  'manual-assignment': { type: 'manual' },
  purges: { purges: true, type: 'streams' },
  'share-group': { type: 'share', reset: 'earliest' },
  'never-commits': { commits: 'never' },
};

function times(limit: number | Unlimited, factor: number): number | Unlimited {
  return limit === 'unlimited' ? limit : Math.round(limit * factor);
}

function orInfinity(limit: number | Unlimited): number {
  return limit === 'unlimited' ? Infinity : limit;
}

/** A plan's topics, readers and brokers on the simulated cluster. */
export class KafkaSide {
  readonly cluster: SimulatedCluster;
  private readonly topics = new Map<string, SimulatedTopic>();
  private readonly groups = new Map<string, SimulatedGroup>();

  constructor(
    private readonly plan: WorldPlan,
    startAt: number,
  ) {
    const { seed, brokers, retentionCheckIntervalMs, commitRetentionMs, segments, showsBrokers } = plan;
    const options = { seed, brokers, retentionCheckIntervalMs, commitRetentionMs, segments, showsBrokers };
    this.cluster = new SimulatedCluster({ startAt, ...options });
    for (const { retentionRecords, segmentRecords, ...topic } of plan.topics) {
      const sizes = {
        recordBytes: RECORD_BYTES,
        retentionBytes: times(retentionRecords, RECORD_BYTES),
        segmentBytes: segmentRecords * RECORD_BYTES,
      };
      this.topics.set(topic.name, this.cluster.addTopic({ ...topic, ...sizes }));
    }
  }

  /** False where it cannot be done, such as to a topic that is gone. */
  apply(action: Action): boolean {
    const { cluster } = this;
    if (action.kind === 'network') cluster.unreachable = !action.works;
    else if (action.kind === 'broker') toggle(cluster.downBrokers, action.broker, !action.works);
    else if (action.kind === 'coordinator') toggle(cluster.failingGroups, action.group, !action.works);
    else if (action.kind === 'acl') toggle(cluster.hiddenGroups, action.group, !action.allows);
    else if ('topic' in action) return this.changeTopic(action);
    else if ('group' in action) return this.changeGroup(action);
    return true;
  }

  /** Each group on each topic that the cluster would show in full now, as `subjectOf` names them. */
  visibleSubjects(): Set<string> {
    const { unreachable, downBrokers, failingGroups, hiddenGroups } = this.cluster;
    const subjects = new Set<string>();
    for (const [group, simulated] of this.groups) {
      if (unreachable || failingGroups.has(group) || hiddenGroups.has(group)) continue;
      for (const topic of this.topics.values()) {
        if (simulated.reads(topic) && !topic.logs.some(({ leader }) => downBrokers.has(leader)))
          subjects.add(subjectOf({ group, topic: topic.name }));
      }
    }
    return subjects;
  }

  /** At the end of a reading. Only what was visible at its start too counts as visible. */
  sightings(visibleBefore: ReadonlySet<string>): Sighting[] {
    const visibleNow = this.visibleSubjects();
    const sightings: Sighting[] = [];
    for (const [group, simulated] of this.groups) {
      for (const topic of this.topics.values()) {
        if (!simulated.reads(topic)) continue;
        const subject = subjectOf({ group, topic: topic.name });
        sightings.push({
          group,
          topic: topic.name,
          visible: visibleBefore.has(subject) && visibleNow.has(subject),
          hasMembers: simulated.memberCount > 0,
          retentionMs: orInfinity(topic.config.retentionMs),
          retentionRecords: orInfinity(topic.config.retentionBytes) / RECORD_BYTES,
          partitions: simulated.truthOn(topic),
          verdict: null,
        });
      }
    }
    return sightings;
  }

  private changeTopic(action: Extract<Action, { topic: string }>): boolean {
    const topic = this.topics.get(action.topic);
    const [log] = topic?.logs ?? [];
    if (!topic || !log) return false;
    switch (action.kind) {
      case 'write-rate':
        topic.set({ writeRate: action.writeRate });
        break;
      case 'abort':
        topic.abort(action.records);
        break;
      case 'add-partition':
        topic.addPartitions(1);
        break;
      case 'limits':
        topic.set({
          retentionMs: times(topic.config.retentionMs, action.factor),
          retentionBytes: times(topic.config.retentionBytes, action.factor),
        });
        break;
      case 'segments':
        topic.set({
          segmentMs: topic.config.segmentMs * action.factor,
          segmentBytes: topic.config.segmentBytes * action.factor,
        });
        break;
      case 'delete-records':
        topic.deleteRecords(0, log.start + Math.floor(action.share * (log.end - log.start)));
        break;
      case 'delete-topic':
        this.cluster.deleteTopic(action.topic);
        this.topics.delete(action.topic);
    }
    return true;
  }

  private changeGroup(action: Extract<Action, { group: string }>): boolean {
    const reader = this.plan.readers.find(({ group }) => group === action.group) as ReaderPlan;
    if (action.kind === 'join') return this.join(reader);
    const group = this.groups.get(action.group);
    if (!group) return false;
    switch (action.kind) {
      case 'leave':
        group.set({ readRate: 0, members: 0 });
        break;
      case 'crash':
      case 'hang':
        group.halt(Number(action.kind === 'hang'));
        break;
      case 'stick':
        group.stickOn(action.partition);
        break;
      case 'slow-down':
        group.set({ readRate: action.readRate, members: 1 });
        break;
      case 'resume':
        group.set({ readRate: reader.readRate, members: 1, stuckOn: [] });
        break;
      case 'replay':
        if (reader.habit === 'never-commits') return false;
        group.seek('earliest');
        break;
      case 'delete-group':
        if (group.snapshot()?.members?.length) return false;
        this.cluster.deleteGroup(action.group);
        this.groups.delete(action.group);
    }
    return true;
  }

  private join({ group, habit, topics, takes, outside, ...settings }: ReaderPlan): boolean {
    const existing = topics.filter((topic) => this.topics.has(topic));
    const spec = { id: group, topics: existing, takes: takes ?? undefined, ...settings, ...HABITS[habit] };
    this.groups.set(group, this.cluster.addGroup(outside ? { ...spec, type: outside } : spec));
    return true;
  }
}

function toggle<Item>(set: Set<Item>, item: Item, present: boolean): void {
  if (present) set.add(item);
  else set.delete(item);
}
