import { presentTopic } from '@tideline/api';
import { readersNotChecked } from '@tideline/core';
import type { TopicRow } from '@tideline/store';
import { clustersNamed } from '../reads/clusters';
import { ALL, pageEnd, pageOf } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

/** One that holds records counts though nothing came lately, as they can still go unread. So does one that could not be read. */
function isUncovered({ readers, oldestRecordAgeMs, writeRecordsPerSecond, error }: TopicRow): boolean {
  return readers === 0 && (oldestRecordAgeMs !== null || Boolean(writeRecordsPerSecond) || error !== null);
}

export async function listUncoveredTopics(
  call: CallOf<'listUncoveredTopics'>,
): Answer<'listUncoveredTopics'> {
  const { store, query } = call;
  const clusters = await clustersNamed(call, query.cluster);
  const { items } = await store.current.topics({
    cluster: query.cluster,
    team: chosenTeam(call),
    search: query.q,
    internal: false,
    sort: 'writeRate',
    descending: query.dir !== 'asc',
    limit: ALL,
  });
  const uncovered = items.filter(isUncovered);
  const hints = clusters.flatMap(({ cluster, readerHints }) =>
    readerHints.map((hint) => ({ cluster, ...hint })),
  );
  const topics = pageOf(uncovered, query).map((row) => {
    const { cluster, topic, team, config, sizeBytes, writeRecordsPerSecond, oldestRecordAgeSeconds } =
      presentTopic(row.cluster, row, row.partitionCount, call.config.teams);
    const here = hints.filter((hint) => hint.cluster === cluster && hint.topics.includes(topic));
    const notChecked = clusters.flatMap((state) =>
      state.cluster === cluster ? readersNotChecked(state, topic) : [],
    );
    return {
      cluster,
      topic,
      team,
      config,
      sizeBytes,
      writeRecordsPerSecond,
      oldestRecordAgeSeconds,
      likelyReaders: here.map(({ readerType }) => readerType),
      notChecked,
    };
  });
  return { topics, hints, ...pageEnd(query, uncovered.length) };
}
