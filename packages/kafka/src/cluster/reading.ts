import type { ClusterSettings, Position, TopicSnapshot } from '@tideline/core';
import type { BrokerLink } from './broker-link';
import type { ProblemList } from './problem-list';
import type { TimeLimit } from './time-limit';

/** One read in progress. Its steps fill in the topics and add problems. */
export interface Reading {
  readonly settings: ClusterSettings;
  readonly clusterId: string | null;
  readonly links: ReadonlyMap<number, BrokerLink>;
  /** The topics that pass the filter. */
  readonly topics: Map<string, TopicSnapshot>;
  /** Share groups' positions of which the broker said that nothing is left to read. */
  readonly drained: Set<Position>;
  readonly problems: ProblemList;
}

export function onEachBroker<Result>(
  reading: Reading,
  work: (link: BrokerLink) => Promise<Result>,
): Promise<Result[]> {
  return Promise.all(Array.from(reading.links.values(), work));
}

/** A step that waits for all brokers gets part of the time, so that a frozen one leaves some to the others. */
export function stepLimit(reading: Reading, limit: TimeLimit, fraction: number): TimeLimit {
  return reading.links.size > 1 ? limit.share(fraction) : limit;
}
