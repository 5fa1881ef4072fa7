import type { ClusterSource, TimestampQuery } from '../../model/source';
import { byUrgency, type Lookup, type PartitionLookups } from './partition-lookups';

type Searches = Pick<ClusterSource, 'findOffsets'>;

export interface LookupAllowance {
  /** Lookups that only sharpen a figure. Those that a verdict needs are sent on top. */
  budget: number;
  /** The first poll has everything to learn, and takes more rounds. */
  cold: boolean;
  msLeft(): number;
}

const WARM_ROUNDS = 8;
const MAX_ROUNDS = 64;
const COLD_BUDGET_FACTOR = 4;
const MOST_PARTS = 8;
const LEAST_PART_LOOKUPS = 1250;

/** Asks about all partitions together, the most endangered first. Once warm, a round is one request per broker. */
export async function lookUpInRounds(
  source: Searches,
  partitions: readonly PartitionLookups[],
  allowance: LookupAllowance,
): Promise<void> {
  const optionalRounds = allowance.cold ? MAX_ROUNDS : WARM_ROUNDS;
  let budget = allowance.budget * (allowance.cold ? COLD_BUDGET_FACTOR : 1);
  let wanted = nextLookups(partitions, 0, false);
  // Minor lookups come last in the order, so they are worked out only where the budget can reach them.
  if (wanted.filter(({ required }) => !required).length < budget) wanted = nextLookups(partitions, 0);
  for (let round = 0; round < MAX_ROUNDS && allowance.msLeft() > 0; round++) {
    wanted.sort(byUrgency);
    const required = wanted.findLastIndex((lookup) => lookup.required) + 1;
    // What lies beyond the budget now can only fall further back, and need not be sorted again.
    wanted.splice(required + budget);
    // Part of the budget is held back for later rounds, because a search needs several answers in turn.
    const share = round < optionalRounds ? Math.ceil(budget / Math.min(3, optionalRounds - round)) : 0;
    const sent = wanted.splice(0, required + share);
    if (sent.length === 0) break;
    budget -= sent.length - required;
    const followUps = (allowance.cold ? inParts(sent) : [sent]).map(async (lookups) => {
      await ask(source, lookups, allowance.msLeft());
      return nextLookups(
        lookups.map(({ owner }) => owner),
        round + 1,
      );
    });
    wanted = wanted.concat(...(await Promise.all(followUps)));
  }
  for (const partition of partitions) partition.finish();
}

/** Sent together, so that the brokers search for one part while the answers to the part before are filed. */
function inParts(lookups: readonly Lookup[]): Lookup[][] {
  const size = Math.max(LEAST_PART_LOOKUPS, Math.ceil(lookups.length / MOST_PARTS));
  return Array.from({ length: Math.ceil(lookups.length / size) }, (_, part) =>
    lookups.slice(part * size, (part + 1) * size),
  );
}

function nextLookups(partitions: readonly PartitionLookups[], round: number, withMinor = true): Lookup[] {
  const lookups: Lookup[] = [];
  for (const partition of partitions) {
    const lookup = partition.next(round, withMinor);
    if (lookup) lookups.push(lookup);
  }
  return lookups;
}

function toQuery({ owner: { view }, timestamp }: Lookup): TimestampQuery {
  return { topic: view.topic, partition: view.snapshot.partition, timestamp };
}

async function ask(source: Searches, lookups: readonly Lookup[], timeoutMs: number): Promise<void> {
  const answers = await source.findOffsets(lookups.map(toQuery), timeoutMs);
  for (const [index, lookup] of lookups.entries()) {
    lookup.owner.learn(lookup, answers[index] ?? { kind: 'error', reason: 'the broker gave no answer' });
  }
}
