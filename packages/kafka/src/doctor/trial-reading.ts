import { type ClusterSettings, type ClusterSnapshot, type ClusterSource, formatCount } from '@tideline/core';
import { openClusterSource } from '../cluster/cluster-reader';
import type { Notes } from './diagnosis';

/** Reads the cluster as the agent would, segment sources included, and notes whatever that left out. */
export async function tryReading(
  settings: ClusterSettings,
  timeoutMs: number,
  notes: Notes,
): Promise<ClusterSnapshot> {
  const source = openClusterSource(settings);
  try {
    const startedAt = performance.now();
    const snapshot = await source.read({ timeoutMs, knownTopics: [], knownGroups: [] });
    if (snapshot.error !== null) {
      notes.add('reading', 'failed', 'poll', snapshot.error);
      return snapshot;
    }
    notes.add(
      'reading',
      'ok',
      'poll',
      `${contentsOf(snapshot)} in ${Math.ceil(performance.now() - startedAt)} ms`,
    );
    // With no topic or no group in sight, no alert could ever fire.
    const blind = snapshot.topics.length === 0 || snapshot.groups.every(({ commits }) => commits === null);
    for (const { kind, input, message } of snapshot.problems) {
      notes.add('reading', blind && kind === 'forbidden' ? 'failed' : 'warning', input, message);
    }
    noteSegmentSources(snapshot, notes);
    await trySearch(source, snapshot, timeoutMs, notes);
    return snapshot;
  } finally {
    await source.close();
  }
}

function contentsOf({ topics, groups }: ClusterSnapshot): string {
  const partitions = topics.reduce((sum, topic) => sum + topic.partitions.length, 0);
  return `${formatCount(topics.length, 'topic')}, ${formatCount(partitions, 'partition')} and ${formatCount(groups.length, 'group')}`;
}

function noteSegmentSources({ topics }: ClusterSnapshot, notes: Notes): void {
  const counts = new Map<string, number>();
  for (const { segments } of topics.flatMap((topic) => topic.partitions)) {
    const source = segments?.source ?? 'estimate';
    counts.set(source, (counts.get(source) ?? 0) + 1);
  }
  if (counts.size === 0) return;
  const detail = Array.from(counts, ([source, count]) => `${source} for ${formatCount(count, 'partition')}`);
  notes.add('reading', 'ok', 'segments', detail.join(', '));
  if (counts.has('estimate')) {
    notes.missing.add(
      'Exact segment counts: they are estimated. --log-dirs, `tideline probe` or a JMX exporter gives them.',
    );
  }
}

/** Deadlines rest on this search, and some services that speak Kafka's protocol do not have it. */
async function trySearch(
  source: ClusterSource,
  { topics }: ClusterSnapshot,
  timeoutMs: number,
  notes: Notes,
): Promise<void> {
  const holdsRecords = ({ start, end }: { start: bigint | null; end: bigint | null }): boolean =>
    start !== null && end !== null && end > start;
  const topic = topics.find(({ internal, partitions }) => !internal && partitions.some(holdsRecords));
  const partition = topic?.partitions.find(holdsRecords)?.partition;
  if (!topic || partition === undefined) return;
  const [answer] = await source.findOffsets([{ topic: topic.name, partition, timestamp: 0 }], timeoutMs);
  if (answer?.kind === 'found')
    return notes.add('reading', 'ok', 'timestamps', 'records can be found by time');
  const reason = answer?.kind === 'error' ? answer.reason : 'it found no record';
  notes.add('reading', 'warning', 'timestamps', `a search by time in ${topic.name} failed: ${reason}`);
  notes.missing.add('Lag age and deadlines by retention.ms, wherever a search by time fails.');
}
