import type { Alert, LossIncident, Status } from '@tideline/core';
import type { TrueLoss, TruePosition } from '@tideline/lab/simulated';
import type { Action, ChannelName, Timed, WorldPlan } from './plan';

/** A group on a topic, at one poll. */
export interface Sighting {
  group: string;
  topic: string;
  /** The cluster gave the agent its commits, and the offsets of every partition. */
  visible: boolean;
  /** The broker shows members. A group that assigns its own partitions never has any. */
  hasMembers: boolean;
  /** Infinity where there is no such limit. */
  retentionMs: number;
  retentionRecords: number;
  partitions: TruePosition[];
  /** What Tideline said of it; null if it did not list it. */
  verdict: { status: Status; sentence: string } | null;
}

/** One poll: the truth at that moment, beside what Tideline made of it. */
export interface Poll {
  at: number;
  /** The poll could list every group that there was. */
  listedAllGroups: boolean;
  transactionsHappened: boolean;
  /** Each group that exists, on each of its topics. */
  sightings: Sighting[];
  /** The blind spots that Tideline named. */
  caveats: string[];
}

/** A request that a receiver accepted. */
export interface Received {
  at: number;
  channel: ChannelName;
  body: string;
  /** The receiver had let an earlier attempt at this message hang. */
  wasStalled: boolean;
}

/** What happened in one world. Times are the cluster's, in epoch milliseconds. */
export interface Trace {
  plan: WorldPlan;
  /** The plan's durations were divided by this, and so were Tideline's. */
  shrink: number;
  startAt: number;
  endAt: number;
  /** Those of the plan that could be carried out, each at its real time. */
  actions: Timed<Action>[];
  polls: Poll[];
  losses: readonly TrueLoss[];
  received: Received[];
  /** What the database held at the end. */
  lossRecords: LossIncident[];
  alerts: Alert[];
}
