import type { Cause } from './cause';
import type { GroupMember, Position } from './snapshot';

export const READER_TYPES = ['consumer-group', 'share-group', 'spark', 'mirror-maker', 'pushed'] as const;
export type ReaderType = (typeof READER_TYPES)[number];

/** Anything that reads topics and has a position that Tideline can see. The forecast goes by its traits, never its type. */
export interface Reader {
  /** Unique in the cluster. Assessments, alerts and the API call it `group`. */
  name: string;
  readerType: ReaderType;
  /** In its own system's words, such as a group's protocol. */
  type: string;
  traits: ReaderTraits;
  /** Null when they could not be read. */
  positions: Position[] | null;
  /** Null when they could not be read, or cannot be seen at all. */
  members: GroupMember[] | null;
  /** Its members hold no partitions for the moment, though they have not left. */
  rebalancing: boolean;
  /** Rises with each rebalance, where that can be seen. */
  epoch?: number | undefined;
  /** For people, in its own system's words. */
  state: string | null;
  error: string | null;
}

export interface ReaderTraits {
  /** What starts the clock of `offsets.retention.minutes` on its positions. */
  positionsExpire: 'after-last-member' | 'after-last-commit' | 'never';
  /** False where it shows none even while it runs. */
  hasMembers: boolean;
  /** The broker moves its position up to the log start, which is then no sign of life. */
  movedByBroker: boolean;
  /** Several members can read one partition at once. */
  sharesPartitions: boolean;
  /** Its position is only its own last word, so it may have read further. */
  reportsItself: boolean;
  /** Its positions on a topic stay when that is deleted, so an unknown topic is no mistake. */
  outlivesTopics: boolean;
}

export interface ReaderList {
  readers: Reader[];
  /** False where a reader that is missing may still exist. */
  complete: boolean;
}

/** A reader that commits nothing to Kafka. Its positions are null when `error` says why. */
export interface OutsideReader
  extends Pick<Reader, 'name' | 'readerType' | 'positions' | 'error'>,
    Partial<Pick<Reader, 'state'>> {
  traits: Pick<ReaderTraits, 'reportsItself' | 'outlivesTopics'>;
  /** Why it is taken for another cluster's reader if this cluster has the given id. */
  elsewhere?: { clusterId: string; why: string } | undefined;
  /** One sentence on a task of its that has failed. */
  failure?: TaskFailure | undefined;
  /** Whether it is meant to read a topic from the start, so that having no position there is no excuse. */
  owes?(topic: string): boolean;
}

export type TaskFailure = Pick<Cause, 'summary' | 'nextStep'>;

/** What is known from outside Kafka of a consumer group, such as a sink connector's. */
export interface GroupNote {
  group: string;
  failure: TaskFailure | null;
  /** It was told to read nothing for now. */
  paused?: boolean;
  /** The Kafka cluster that has the group, where that is known. */
  clusterId?: string | null;
  /** Whether it is meant to read a topic from the start, which a failed one may never have committed on. */
  owes(topic: string): boolean;
}

/** What one source of outside readers gave. */
export interface SourceReading {
  /** Its name in the config, or `PUSHED_SOURCE`. */
  source: string;
  readers: OutsideReader[];
  notes: GroupNote[];
  /** Why some or all of its readers may be missing. */
  error: string | null;
}

/** No entry of the config can have this name. */
export const PUSHED_SOURCE = 'pushed positions';
