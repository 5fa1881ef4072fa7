import type { ClusterSource, TimestampQuery } from '../model/source';
import { byUrgency, type PartitionProbes, type Probe } from './partition-probes';

type Searches = Pick<ClusterSource, 'findOffsets'>;

export interface ProbeAllowance {
  /** Probes that only sharpen a figure. Those that a verdict needs are sent on top. */
  budget: number;
  /** The first poll has everything to learn, and takes more rounds. */
  cold: boolean;
  msLeft(): number;
}

const WARM_ROUNDS = 8;
const MAX_ROUNDS = 64;
const COLD_BUDGET_FACTOR = 4;
const MOST_PARTS = 8;
const LEAST_PART_PROBES = 1250;

function budgetOf({ budget, cold }: ProbeAllowance): number {
  return budget * (cold ? COLD_BUDGET_FACTOR : 1);
}

/** The first probe of each partition that this poll may ask about. No other partition is probed. */
export function planProbes(partitions: readonly PartitionProbes[], allowance: ProbeAllowance): Probe[] {
  const budget = budgetOf(allowance);
  let wanted: Probe[] = [];
  for (const { first } of partitions) if (first) wanted.push(first);
  // Minor probes come last in the order, so they are worked out only where the budget can reach them.
  if (wanted.filter(isOptional).length < budget) wanted = nextProbes(partitions, 0);
  return withinReach(wanted, budget);
}

/** Probes all partitions together, the most endangered first. Once warm, a round is one request per broker. */
export async function probeInRounds(
  source: Searches,
  planned: readonly Probe[],
  allowance: ProbeAllowance,
): Promise<void> {
  const optionalRounds = allowance.cold ? MAX_ROUNDS : WARM_ROUNDS;
  const partitions = planned.map(ownerOf);
  let budget = budgetOf(allowance);
  let wanted = [...planned];
  for (let round = 0; round < MAX_ROUNDS && allowance.msLeft() > 0; round++) {
    wanted.sort(byUrgency);
    const required = wanted.findLastIndex((probe) => probe.required) + 1;
    // What lies beyond the budget now can only fall further back, and need not be sorted again.
    wanted.splice(required + budget);
    // Part of the budget is held back for later rounds, because a search needs several answers in turn.
    const share = round < optionalRounds ? Math.ceil(budget / Math.min(3, optionalRounds - round)) : 0;
    const sent = wanted.splice(0, required + share);
    if (sent.length === 0) break;
    budget -= sent.length - required;
    const followUps = (allowance.cold ? inParts(sent) : [sent]).map(async (probes) => {
      await ask(source, probes, allowance.msLeft());
      return nextProbes(probes.map(ownerOf), round + 1);
    });
    wanted = wanted.concat(...(await Promise.all(followUps)));
  }
  for (const partition of partitions) partition.finish();
}

/** Sent together, so that the brokers search for one part while the answers to the part before are filed. */
function inParts(probes: readonly Probe[]): Probe[][] {
  const size = Math.max(LEAST_PART_PROBES, Math.ceil(probes.length / MOST_PARTS));
  return Array.from({ length: Math.ceil(probes.length / size) }, (_, part) =>
    probes.slice(part * size, (part + 1) * size),
  );
}

/** Leaves out what the budget cannot reach, since bare numbers are sorted ten times as fast as probes. */
function withinReach(probes: Probe[], budget: number): Probe[] {
  const urgencies: number[] = [];
  for (const { required, urgency } of probes) if (!required) urgencies.push(urgency);
  const leastUrgency = new Float64Array(urgencies).sort()[urgencies.length - budget];
  if (leastUrgency === undefined) return probes;
  const reached: Probe[] = [];
  for (const probe of probes) if (probe.required || probe.urgency >= leastUrgency) reached.push(probe);
  return reached;
}

function ownerOf(probe: Probe): PartitionProbes {
  return probe.owner;
}

function isOptional(probe: Probe): boolean {
  return !probe.required;
}

function nextProbes(partitions: readonly PartitionProbes[], round: number): Probe[] {
  const probes: Probe[] = [];
  for (const partition of partitions) {
    const probe = partition.next(round, true);
    if (probe) probes.push(probe);
  }
  return probes;
}

function toQuery({ owner: { view }, timestamp }: Probe): TimestampQuery {
  return { topic: view.topic, partition: view.snapshot.partition, timestamp };
}

async function ask(source: Searches, probes: readonly Probe[], timeoutMs: number): Promise<void> {
  const answers = await source.findOffsets(probes.map(toQuery), timeoutMs);
  for (const [index, probe] of probes.entries()) {
    probe.owner.learn(probe, answers[index] ?? { kind: 'error', reason: 'the broker gave no answer' });
  }
}
