import type { ReaderHint } from '../model/assessment';
import type { Poll } from '../model/poll';
import { shortList } from '../text/count';
import { shortName } from '../text/printable';

/** The prefix of the groups that Spark makes up. */
const SPARK_GROUP = /^spark-kafka-source-/;
/** MirrorMaker keeps this topic on its source by default, and names it after its target. */
const OFFSET_SYNCS = /^mm2-offset-syncs\.(.+)\.internal$/;

/** Signs in the cluster of readers that commit nothing to it. Those that a known reader explains are left out. */
export function readerHints({ snapshot, readers }: Poll): ReaderHint[] {
  const hints: ReaderHint[] = [];
  const knows = (type: ReaderHint['readerType']): boolean =>
    readers.readers.some(({ readerType }) => readerType === type);
  const sparkGroups = snapshot.groups.filter(({ id }) => SPARK_GROUP.test(id));
  const assigned = sparkGroups
    .flatMap(({ members }) => members ?? [])
    .flatMap(({ assignment }) => assignment);
  const topics = [...new Set(assigned.map(({ topic }) => topic))];
  if (sparkGroups.length > 0 && (topics.length > 0 || !knows('spark'))) {
    const groups = shortList(
      sparkGroups.map(({ id }) => shortName(id)),
      'group',
    );
    hints.push({
      readerType: 'spark',
      topics,
      evidence: `The cluster has a group that is named as Spark names its own: ${groups}.`,
    });
  }
  const syncs = snapshot.topics.flatMap(({ name }) => (OFFSET_SYNCS.test(name) ? name : []));
  if (syncs.length > 0 && !knows('mirror-maker'))
    hints.push({
      readerType: 'mirror-maker',
      topics: [],
      evidence: `The cluster has a topic that MirrorMaker keeps for a copy: ${shortList(syncs, 'topic')}.`,
    });
  return hints;
}
