import { sumKnown } from '../../math/aggregate';
import { groupBy } from '../../math/group-by';
import { DAY } from '../../text/duration';
import type { RetentionAdvice, RetentionInput, WithheldReason } from './advise-retention';
import { costPerMonth, toCents } from './cost';

/** The outage that a suggested retention allows for, unless another is chosen. It outlasts a weekend. */
export const DEFAULT_OUTAGE = { text: '3d', ms: 3 * DAY } as const;

export interface TopicReview extends Pick<RetentionInput, 'topic' | 'evidence'> {
  cluster: string;
  team: string | null;
  advice: RetentionAdvice;
  pricePerGiBMonth: number | null;
}

export interface GrownTopic {
  cluster: string;
  topic: string;
  team: string | null;
  /** Both of one copy. */
  sizeBytes: number | null;
  growthBytes: number | null;
}

export interface DiskChange {
  topics: number;
  /** How many of them the sums lack. */
  unknown: number;
  bytes: number | null;
  costPerMonth: number | null;
}

/** Each sum is over the topics whose figure is known, and null if there is none: a cluster that was never read lists no topic. */
export interface StorageTotals {
  topics: number;
  sizeBytes: number | null;
  diskBytes: number | null;
  growthBytes: number | null;
  costPerMonth: number | null;
  cuts: DiskChange;
  raises: DiskChange;
  /** How many topics each sum lacks. */
  missing: { size: number; growth: number; price: number };
  withheld: { reason: WithheldReason; topics: number }[];
}

function costOf(
  topics: readonly TopicReview[],
  bytesOf: (topic: TopicReview) => number | null,
): number | null {
  const sum = sumKnown(topics, (one) => costPerMonth(bytesOf(one), one.pricePerGiBMonth));
  return sum === null ? null : toCents(sum);
}

function changeOf(all: readonly TopicReview[], change: 'cut' | 'raise'): DiskChange {
  const topics = all.filter(({ advice }) => advice.change === change);
  const bytesOf = ({ advice: { diskChangeBytes } }: TopicReview): number | null =>
    diskChangeBytes === null ? null : Math.abs(diskChangeBytes);
  const unknown = topics.filter((topic) => bytesOf(topic) === null).length;
  return {
    topics: topics.length,
    unknown,
    bytes: topics.length === 0 ? 0 : sumKnown(topics, bytesOf),
    costPerMonth: costOf(topics, bytesOf),
  };
}

/** `grown` has the topics that were deleted in the period too. */
export function storageTotals(topics: readonly TopicReview[], grown: readonly GrownTopic[]): StorageTotals {
  const withheld = groupBy(topics, ({ advice }) => advice.withheld);
  return {
    topics: topics.length,
    sizeBytes: sumKnown(topics, ({ topic }) => topic.sizeBytes),
    diskBytes: sumKnown(topics, ({ topic }) => topic.diskBytes),
    growthBytes: sumKnown(grown, (one) => one.growthBytes),
    costPerMonth: costOf(topics, ({ topic }) => topic.diskBytes),
    cuts: changeOf(topics, 'cut'),
    raises: changeOf(topics, 'raise'),
    missing: {
      size: topics.filter(({ topic }) => topic.diskBytes === null).length,
      growth: grown.filter(({ growthBytes }) => growthBytes === null).length,
      price: topics.filter(({ pricePerGiBMonth }) => pricePerGiBMonth === null).length,
    },
    withheld: [...withheld]
      .flatMap(([reason, { length }]) => (reason === null ? [] : { reason, topics: length }))
      .sort((a, b) => b.topics - a.topics),
  };
}

/** The most disk first. Those of `named` are listed even with no topic. */
export function storageByTeam(
  topics: readonly TopicReview[],
  grown: readonly GrownTopic[],
  named: readonly (string | null)[],
): (StorageTotals & { team: string | null })[] {
  const [topicsOf, grownOf] = [groupBy(topics, ({ team }) => team), groupBy(grown, ({ team }) => team)];
  return [...new Set([...named, ...topicsOf.keys(), ...grownOf.keys()])]
    .map((team) => ({ team, ...storageTotals(topicsOf.get(team) ?? [], grownOf.get(team) ?? []) }))
    .sort((a, b) => (b.diskBytes ?? -1) - (a.diskBytes ?? -1));
}

const CHANGES: RetentionAdvice['change'][] = ['cut', 'raise', 'keep', 'none'];

/** Cuts by what they save, then raises by what they add, then the rest by size. */
export function bestSavingFirst(a: TopicReview, b: TopicReview): number {
  const weight = ({ advice, topic }: TopicReview): number =>
    Math.abs((advice.change === 'none' ? topic.diskBytes : advice.diskChangeBytes) ?? 0);
  return CHANGES.indexOf(a.advice.change) - CHANGES.indexOf(b.advice.change) || weight(b) - weight(a);
}
