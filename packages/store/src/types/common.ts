export interface TimeRange {
  from: number;
  /** Inclusive. */
  to: number;
}

export interface TopicKey {
  cluster: string;
  topic: string;
}

export interface GroupKey {
  cluster: string;
  group: string;
}

export interface SubscriptionKey extends TopicKey, GroupKey {}

export interface VolumeKey {
  cluster: string;
  broker: number;
  path: string;
}

export interface PageRequest {
  limit: number;
  /** A page token, under the API's name for it: the `nextCursor` of the page before. Anything else is a `UserError`. */
  cursor?: string | undefined;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** For lists that are sorted anew with every poll, where a position is all that a page token could hold. */
export interface Slice {
  limit: number;
  offset?: number | undefined;
}

export interface Counted<Item> {
  items: Item[];
  /** How many match, on all pages. */
  total: number;
}
