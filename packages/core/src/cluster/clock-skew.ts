import { emptyBracket } from '../log/lookups/bracket';
import { noTimestamps, offsetOf, type PartitionLog } from '../log/partition-log';
import { FUTURE_MARGIN_MS } from '../log/timeline';
import type { ClusterSnapshot, Problem } from '../model/snapshot';
import type { ClusterSource } from '../model/source';
import { DAY, formatDuration, MINUTE, SECOND } from '../text/duration';
import type { ClusterMemory } from './cluster-memory';

const TOPICS_ASKED = { known: 25, unknown: 200 };
/** At first sight, a topic whose last record is older than this is not being written. */
const WRITTEN_WITHIN_MS = 5 * MINUTE;
/** Records dated further ahead are a producer's mistake, such as seconds taken for milliseconds. */
const LARGEST_SKEW_MS = DAY;
const LEAST_RISE_MS = 10 * SECOND;

interface Witness {
  topic: string;
  partition: number;
  /** A record from here on was written lately, as far as can be told. */
  newFrom: bigint;
  log: PartitionLog | undefined;
}

/** How far the agent's clock is behind: the least by which new records are dated ahead on most written topics. */
export async function measureClockSkew(
  source: ClusterSource,
  snapshot: ClusterSnapshot,
  cluster: ClusterMemory,
  { intervalMs, timeoutMs, now }: { intervalMs: number; timeoutMs: number; now(): number },
): Promise<number> {
  const known = cluster.facts.clockBehindMs;
  const isFirstSight = cluster.topics.size === 0;
  const witnesses = witnessesOf(snapshot, cluster, isFirstSight);
  // The ordinary lookups show when there is cause to ask, so a good clock costs no request.
  if (!(isFirstSight || known > 0 || witnesses.some(lookedAhead)) || witnesses.length === 0) return known;
  const queries = witnesses.map(({ topic, partition }) => ({
    topic,
    partition,
    timestamp: 'largest' as const,
  }));
  const answers = await source.findOffsets(queries, timeoutMs);
  const answeredAt = now();
  const leadsMs = witnesses.flatMap(({ newFrom }, index) => {
    const answer = answers[index];
    if (answer?.kind !== 'found' || answer.offset < newFrom) return [];
    const leadMs = answer.timestamp - answeredAt;
    return leadMs < LARGEST_SKEW_MS && (!isFirstSight || leadMs > -WRITTEN_WITHIN_MS) ? leadMs : [];
  });
  const leadMs = leadsMs.sort((a, b) => a - b)[Math.ceil(leadsMs.length / 2) - 1];
  if (leadMs === undefined) return known;
  if (leadMs > Math.max(known + LEAST_RISE_MS, FUTURE_MARGIN_MS)) return leadMs;
  // A record can be as old as the time between two polls, so a lead that much smaller shows nothing.
  const gapMs = Math.max(intervalMs, ...witnesses.map(({ log }) => answeredAt - (log?.seenAt ?? -Infinity)));
  if (leadMs >= known - gapMs - LEAST_RISE_MS) return known;
  return leadMs > FUTURE_MARGIN_MS ? leadMs : 0;
}

function lookedAhead({ log }: Witness): boolean {
  return (log?.newest?.timestamp ?? -Infinity) > (log?.newest?.at ?? 0) + FUTURE_MARGIN_MS;
}

/** One written partition of each topic. */
function witnessesOf(snapshot: ClusterSnapshot, cluster: ClusterMemory, isFirstSight: boolean): Witness[] {
  const witnesses: Witness[] = [];
  for (const { name, partitions } of snapshot.topics) {
    if (witnesses.length >= TOPICS_ASKED[isFirstSight ? 'unknown' : 'known']) break;
    const logs = cluster.topics.get(name)?.memory.logs;
    for (const { partition, start, end } of partitions) {
      const log = logs?.[partition] ?? undefined;
      if (start === null || end === null || end <= start || (!log && !isFirstSight)) continue;
      // The records of one batch can share a timestamp, and the broker then names the first.
      const newFrom = log ? offsetOf(log, log.end) : (start + end) / 2n;
      if (end <= newFrom) continue;
      witnesses.push({ topic: name, partition, newFrom, log });
      break;
    }
  }
  return witnesses;
}

/** Remembered timestamps were on the old clock, so they are learnt again. */
export function adoptClockSkew(cluster: ClusterMemory, clockBehindMs: number): void {
  if (clockBehindMs === cluster.facts.clockBehindMs) return;
  cluster.facts.clockBehindMs = clockBehindMs;
  for (const { memory, subscriptions } of cluster.topics.values()) {
    for (const log of memory.logs) if (log) Object.assign(log, noTimestamps());
    for (const subscription of subscriptions.values()) {
      for (const cursor of subscription.cursors) {
        if (!cursor) continue;
        cursor.bracket = emptyBracket();
        cursor.progress.advances = [];
      }
    }
  }
}

/** Puts every timestamp that comes from the cluster on the agent's clock, so that nothing else need know. */
export function onAgentClock(
  source: ClusterSource,
  snapshot: ClusterSnapshot,
  behindMs: number,
): Pick<ClusterSource, 'findOffsets'> {
  if (behindMs === 0) return source;
  for (const partition of snapshot.topics.flatMap(({ partitions }) => partitions)) {
    if (!partition.segments?.list) continue;
    const list = partition.segments.list.map(({ largestTimestamp: at, ...segment }) => ({
      ...segment,
      largestTimestamp: at === null ? null : at - behindMs,
    }));
    partition.segments = { ...partition.segments, list };
  }
  return {
    async findOffsets(queries, timeoutMs) {
      // A query for time 0 asks for the oldest record, whatever its date.
      const shifted = queries.map(({ timestamp, ...query }) => ({
        ...query,
        timestamp: timestamp === 'largest' || timestamp === 0 ? timestamp : timestamp + behindMs,
      }));
      const answers = await source.findOffsets(shifted, timeoutMs);
      return answers.map((answer) =>
        answer.kind === 'found' ? { ...answer, timestamp: answer.timestamp - behindMs } : answer,
      );
    },
  };
}

export function clockProblems(behindMs: number): Problem[] {
  if (behindMs === 0) return [];
  const message = `New records on most written topics are dated ${formatDuration(behindMs)} ahead, so this machine's clock seems to be slow. Deadlines have been moved that much earlier. Check its time service.`;
  return [{ kind: 'clock', input: 'timestamps', message }];
}
