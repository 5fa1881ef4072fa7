import type { GroupMember, Position } from './snapshot';

/** Anything that reads topics and has a position that Tideline can see. The forecast goes by its traits, never its type. */
export interface Reader {
  /** Unique in the cluster. Assessments, alerts and the API call it `group`. */
  name: string;
  type: string;
  traits: ReaderTraits;
  /** Null when they could not be read. */
  positions: Position[] | null;
  /** Null when they could not be read. */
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
}

export interface ReaderList {
  readers: Reader[];
  /** False where a reader that is missing may still exist. */
  complete: boolean;
}

/** Supplies readers that keep their positions outside Kafka. Failures come back as values. */
export interface ReaderSource {
  read(timeoutMs: number): Promise<ReaderList>;
}
