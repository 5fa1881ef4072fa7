import { sumKnown } from '../../math/aggregate';
import type { Cause } from '../../model/cause';
import type { SubscriptionPartitionAssessment } from '../../model/subscription';
import { formatCount, formatRate } from '../../text/count';
import { formatInstant, SECOND } from '../../text/duration';
import { commitIntervalMs, paceOf } from '../pace';
import { type Evidence, namePartitions, numbersOf, sentence, underOwner } from './evidence';

/** Times the other partitions' mean. */
const HOT = 2;
/** Times the usual rate. */
const BURST = 1.5;
/** Rates that differ by less are the same, as far as they can be measured. */
const NEARLY = 0.9;

/** Records a second. */
interface Flow {
  partition: SubscriptionPartitionAssessment;
  read: number;
  written: number;
}

function recordsASecond(rate: number): string {
  const count = formatRate(rate);
  return `${count} ${count === '1' ? 'record' : 'records'} a second`;
}

function total(flows: readonly Flow[], rate: 'read' | 'written'): number {
  return sumKnown(flows, (flow) => flow[rate]) ?? 0;
}

/** The read rates leave out the time in which the reader stood still, or every restart would make it too slow. */
function flowsOf({ view: { memory }, partitions }: Evidence): Flow[] | null {
  const flows: Flow[] = [];
  for (const partition of partitions) {
    const cursor = memory.cursors[partition.partition];
    const pace = cursor && paceOf(cursor.progress);
    const written = partition.writeRecordsPerSecond;
    if (written === null || partition.lag === null || (!pace && partition.activity !== 'caught-up'))
      return null;
    if (!pace || partition.activity === 'caught-up') {
      flows.push({ partition, read: written, written });
      continue;
    }
    const { endedAt = -Infinity, ms = 0 } = memory.halts ?? {};
    const runningMs = pace.spanMs - Math.max(0, Math.min(ms, endedAt - pace.earlier.at));
    if (runningMs < pace.spanMs / 2) return null;
    flows.push({
      partition,
      read: ((pace.latest.position - pace.earlier.position) * SECOND) / runningMs,
      written,
    });
  }
  return flows;
}

/** For a reader that is reading on every partition, and falls behind on some. */
export function slowness(evidence: Evidence): Cause | null {
  if (!isReadingSteadily(evidence)) return null;
  const flows = flowsOf(evidence) ?? [];
  const behind = flows.filter(({ partition }) => partition.activity === 'falling-behind');
  if (behind.length === 0) return null;
  const slow = behind.filter((flow) => isClearlySlow(flow, evidence));
  const busy = flowsByMember(evidence, flows).filter((own) => own.some((flow) => slow.includes(flow)));
  // Only a member that falls behind shows how much one can read.
  const perMember = busy.length > 0 ? total([...new Set(busy.flat())], 'read') / busy.length : null;
  return (
    hotPartition(evidence, flows, slow, perMember) ??
    writeBurst(evidence, flows, perMember) ??
    tooSlow(evidence, flows, slow, perMember)
  );
}

/** A stop or a rebalance that is under way lowers the read rate too. */
function isReadingSteadily({
  view: { reader, roster },
  owed,
  still,
  poll: { now, policy },
}: Evidence): boolean {
  const spell = roster?.spell;
  if (still.length > 0 || reader?.rebalancing) return false;
  if (spell && spell.rebalances > 1 && now - spell.lastAt < policy.forecast.paceWindowMs) return false;
  return owed.every(({ cursor, since }) => now - since <= 2 * (commitIntervalMs(cursor.progress) ?? 0));
}

/** A small shortfall may be one of measuring, until the backlog shows that it has lasted. */
function isClearlySlow({ partition, read, written }: Flow, { view, poll }: Evidence): boolean {
  const progress = view.memory.cursors[partition.partition]?.progress;
  const lagAgeMs = partition.lagAgeMs ?? 0;
  if (!progress || lagAgeMs <= 2 * (commitIntervalMs(progress) ?? 0)) return false;
  return read < (lagAgeMs > poll.policy.forecast.paceWindowMs ? 1 : NEARLY) * written;
}

function flowsByMember({ view: { reader, memory } }: Evidence, flows: readonly Flow[]): Flow[][] {
  return (reader?.members ?? []).map(({ assignment }) =>
    assignment.flatMap(({ topic, partitions }) =>
      topic === memory.topic ? partitions.flatMap((number) => flows[number] ?? []) : [],
    ),
  );
}

function hotPartition(
  { view }: Evidence,
  flows: readonly Flow[],
  slow: readonly Flow[],
  perMember: number | null,
): Cause | null {
  if (view.reader?.traits.sharesPartitions) return null;
  const hot = slow
    .filter(({ read, written }) => written > (perMember ?? read))
    .sort((a, b) => b.written - a.written);
  const others = flows.filter((flow) => !hot.includes(flow));
  const [hottest] = hot;
  const meanOfOthers = total(others, 'written') / others.length;
  if (!hottest || others.length < hot.length || hot.some(({ written }) => written < HOT * meanOfOthers))
    return null;
  const numbers = numbersOf(hot);
  const { partition, read, written } = hottest;
  const which = hot.length === 1 ? 'is hot: it' : `are hot: partition ${partition.partition}`;
  return {
    kind: 'hot-partition',
    summary: sentence(
      `${namePartitions(numbers)} ${which} gets ${recordsASecond(written)} where the others get ${formatRate(meanOfOthers)}, and is read at ${formatRate(read)}${underOwner(partition)}`,
    ),
    nextStep:
      'More consumers will not help, as a partition has one reader. Spread the producer’s keys, or make the consumer faster.',
    partitions: numbers,
  };
}

function writeBurst(evidence: Evidence, flows: readonly Flow[], perMember: number | null): Cause | null {
  const { usual = 0, rise = null } = evidence.view.memory.writes ?? {};
  const [read, written] = [total(flows, 'read'), total(flows, 'written')];
  if (!rise || rise.peak < BURST * usual || read < NEARLY * usual || read >= rise.peak) return null;
  const times = usual > 0 ? ` (${formatRate(rise.peak / usual)} times as many)` : '';
  const since = written < NEARLY * rise.peak ? `, and are now at ${formatRate(written)}` : '';
  return {
    kind: 'write-burst',
    summary: `Writes rose at about ${formatInstant(rise.at)}, from ${formatRate(usual)} to ${recordsASecond(rise.peak)}${times}${since}; the reader reads ${formatRate(read)}.`,
    nextStep:
      read > written
        ? 'Writes have eased, and the reader is working the burst off. Watch its time left.'
        : `Ask the topic’s producers whether it will last. If it will: ${adviceOnConsumers(evidence, flows, perMember)}`,
    partitions: [],
  };
}

function tooSlow(
  evidence: Evidence,
  flows: readonly Flow[],
  slow: readonly Flow[],
  perMember: number | null,
): Cause | null {
  const [read, written] = [total(flows, 'read'), total(flows, 'written')];
  if (slow.length === 0 || read >= written) return null;
  const members = evidence.view.membership?.count;
  return {
    kind: 'too-slow',
    summary: `The reader is too slow: it reads ${recordsASecond(read)}${members ? ` with ${formatCount(members, 'consumer')}` : ''} while ${formatRate(written)} are written.`,
    nextStep: sentence(adviceOnConsumers(evidence, flows, perMember).slice(0, -1)),
    partitions: [],
  };
}

function adviceOnConsumers({ view }: Evidence, flows: readonly Flow[], perMember: number | null): string {
  const written = total(flows, 'written');
  if (!perMember) return `give the job more capacity, to read over ${recordsASecond(written)}.`;
  const enough = Math.floor(written / perMember) + 1;
  if (view.reader?.traits.sharesPartitions) return `run about ${formatCount(enough, 'consumer')}.`;
  const partitions = formatCount(flows.length, 'partition');
  if (enough > flows.length)
    return `it would take about ${formatCount(enough, 'consumer')}, but the topic has only ${partitions}. Add partitions, or make the consumer faster.`;
  // A consumer takes whole partitions.
  const needed = Math.ceil(flows.length / Math.max(1, Math.ceil((perMember * flows.length) / written) - 1));
  if (needed <= (view.membership?.count ?? 0))
    return 'the group has enough consumers if they share the load evenly. Look at the assignment, and at the member that is behind.';
  return `run about ${formatCount(needed, 'consumer')}; the topic has ${partitions}, which is enough for them.`;
}
