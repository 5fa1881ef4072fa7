import type { TopicConfig } from './snapshot';

/** A topic's two limits, as its config has them. */
export type LimitSettings = Pick<TopicConfig, 'retentionMs' | 'retentionBytes' | 'inherited'>;

export const RAISE_STATES = ['needed', 'safe-to-undo', 'ended'] as const;

/** Limits that went up for a reader at risk, by anyone's hand. Several raises in a row are one. */
export interface Raise {
  id: string;
  cluster: string;
  topic: string;
  topicId: string;
  state: (typeof RAISE_STATES)[number];
  /** Why it is in that state, in plain sentences. */
  summary: string;
  openedAt: number;
  endedAt: number | null;
  original: LimitSettings;
  raised: LimitSettings;
  /** The groups that have been at risk under the original limits. */
  neededBy: string[];
  /** What the undo would free, across all replicas; an estimate. */
  extraBytes: number | null;
  undoCommand: string;
  /** People have had the one notice that it is safe to undo. */
  told: boolean;
  permanentBy: string | null;
}

/**
 * - `requested`: nothing has come of it yet.
 * - `refused`: nothing was raised. An automatic hold is tried again for as long as a reader needs it.
 * - `stopped`: someone else changed the limits. No automatic hold starts until the readers are safe.
 * - `ended`: another hold took it over, or there is nothing left to hold.
 */
export const HOLD_STATES = ['requested', 'active', 'released', 'refused', 'stopped', 'ended'] as const;

/** Why a hold is not applied, extended or released. The first two are its bounds. */
export interface HoldObstacle {
  kind: 'max-retention' | 'max-disk' | 'disk-unknown' | 'refused' | 'unseen-reader';
  message: string;
}

/** A raise that Tideline applies itself. */
export interface Hold {
  id: string;
  cluster: string;
  topic: string;
  topicId: string;
  /** The group that it was started for. */
  group: string;
  /** Null where Tideline started it. */
  asked: { author: string; buysMs: number } | null;
  state: (typeof HOLD_STATES)[number];
  /** Its latest step, in plain sentences. */
  summary: string;
  openedAt: number;
  endedAt: number | null;
  /** What a release puts back. */
  base: LimitSettings;
  /** The limits as Tideline last left or found them. Any others are someone else's. */
  applied: LimitSettings;
  /** The last few changes that were saved to be sent, and have not shown on the topic. */
  intents: LimitSettings[];
  /** Why the latest of them could not be sent, until the next poll has reported it. */
  sendFailure: string | null;
  /** How many changes in a row the broker has accepted, without a poll seeing them. */
  unseenSends: number;
  obstacle: HoldObstacle | null;
  /** The groups that were at risk under `base` when they were last seen. */
  heldFor: string[];
  /** The end of the time that people have bought. Null once a reader has needed it, after which it can go when all are safe. */
  boughtUntil: number | null;
  /** Why a release is not safe; null where it is. */
  waitsFor: string | null;
  /** The deadline under the highest limits that its bounds allow. */
  lastsUntil: number | null;
  releaseAskedBy: string | null;
}

/** What the alerts of a held topic say of the hold. */
export interface HoldNote {
  sentence: string;
  /** The groups that need more than its bounds allow. */
  pagesFor: string[];
}

/** The part of the config on holds that is no secret. */
export interface HoldRules {
  topics: string[];
  automatic: boolean;
  maxRetentionMs: number;
  /** A share of each volume. */
  maxDiskUsed: number;
}

export interface LimitChange {
  topic: string;
  from: LimitSettings;
  to: LimitSettings;
}
