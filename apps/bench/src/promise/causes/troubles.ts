import { type CauseKind, MINUTE, SECOND } from '@tideline/core';
import type { SimulatedCluster } from '@tideline/lab/simulated';
import type { Dice } from '../dice';

type Topic = ReturnType<SimulatedCluster['addTopic']>;
type Group = ReturnType<SimulatedCluster['addGroup']>;

/** A reader that is well. Rates are records a second. */
export interface Scene {
  dice: Dice;
  topic: Topic;
  group: Group;
  partitions: number;
  members: number;
  memberRate: number;
  /** Multiplies the usual writes from now on. */
  scaleWrites(factor: number): void;
  /** How many times its usual writes the busiest member could read. */
  reserve: number;
}

export interface Staged {
  /** Those that a right cause names; undefined where any will do. */
  partitions?: number[];
  mend(): void;
}

export const HOT_PARTITION = 0;
const UNLIMITED = Number.POSITIVE_INFINITY;

/** A failed task is not inferred: its source reports it. */
export type TroubleKind = Exclude<CauseKind, 'task-failed'>;

/** Each starts a trouble whose cause is known. */
export const TROUBLES: Record<TroubleKind, (scene: Scene) => Staged> = {
  'no-members'({ group, members }) {
    group.halt(0);
    return { partitions: [], mend: () => group.set({ readRate: UNLIMITED, members }) };
  },
  stalled({ group, members }) {
    group.halt(members);
    return { partitions: [], mend: () => group.set({ readRate: UNLIMITED }) };
  },
  'stuck-partition'({ dice, group, partitions }) {
    const partition = dice.between(0, partitions - 1);
    group.stickOn(partition);
    return { partitions: [partition], mend: () => group.set({ stuckOn: [] }) };
  },
  'unassigned-partition'({ group, topic, partitions }) {
    group.set({ takes: partitions });
    topic.addPartitions(1);
    return { partitions: [partitions], mend: () => group.set({ takes: partitions + 1 }) };
  },
  'open-transaction'({ dice, topic, partitions }) {
    const partition = dice.between(0, partitions - 1);
    return { partitions: [partition], mend: topic.beginTransaction(partition) };
  },
  rebalancing({ dice, group, memberRate, reserve }) {
    const rebalanceEveryMs = dice.oneOf([40 * SECOND, 70 * SECOND, 2 * MINUTE, 5 * MINUTE]);
    // What it read before each rebalance was not committed.
    group.set({ rebalanceEveryMs, memberRate: (dice.between(0, 12) / 10) * (memberRate / reserve) });
    return { partitions: [], mend: () => group.set({ rebalanceEveryMs: undefined, memberRate }) };
  },
  'write-burst'({ dice, scaleWrites, reserve }) {
    scaleWrites((reserve * dice.between(15, 60)) / 10);
    return { mend: () => scaleWrites(1) };
  },
  'hot-partition'({ dice, group, memberRate, scaleWrites, reserve }) {
    scaleWrites((reserve * dice.between(15, 25)) / 10);
    return { partitions: [HOT_PARTITION], mend: () => group.set({ memberRate: 4 * memberRate }) };
  },
  'too-slow'({ dice, group, memberRate, reserve }) {
    group.set({ memberRate: (dice.between(2, 8) / 10) * (memberRate / reserve) });
    return { mend: () => group.set({ memberRate }) };
  },
};
