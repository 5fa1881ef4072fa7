import type { Poll } from '../../model/poll';
import type { SubscriptionPartitionAssessment } from '../../model/subscription';
import { shortList } from '../../text/count';
import type { Owed } from '../debt';
import { describeMember } from '../membership';
import type { SubscriptionView } from '../subscription-view';

/** What one poll has seen of a reader that is behind. */
export interface Evidence {
  view: SubscriptionView;
  partitions: readonly SubscriptionPartitionAssessment[];
  /** The longest wait first. */
  owed: readonly Owed[];
  /** Those of them that have waited longer than the reader's commits do. */
  still: readonly Owed[];
  poll: Poll;
}

export function numbersOf(some: readonly Pick<Owed, 'partition'>[]): number[] {
  return some.map(({ partition }) => partition.partition).sort((a, b) => a - b);
}

/** `partition 3`, `partitions 3, 4, 7` */
export function namePartitions(numbers: readonly number[]): string {
  return `${numbers.length === 1 ? 'partition' : 'partitions'} ${shortList(numbers.map(String), 'partition')}`;
}

/** `, under billing-2 at 10.0.0.7` */
export function underOwner({ owner }: SubscriptionPartitionAssessment): string {
  return owner ? `, under ${describeMember(owner)}` : '';
}

export function sentence(words: string): string {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}
