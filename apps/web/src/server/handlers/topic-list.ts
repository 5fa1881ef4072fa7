import { type ApiTopicRow, presentRetentionCut, presentTopic, toSeconds } from '@tideline/api';
import { DAY, readersNotChecked } from '@tideline/core';
import type { TopicRow } from '@tideline/store';
import { clustersNamed } from '../reads/clusters';
import { ALL, offsetOf, pageEnd, pageOf, sortKnown } from '../reads/paging';
import { rangeUpToNow } from '../reads/range';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

async function presentRows(call: CallOf<'listTopics'>, rows: TopicRow[]): Promise<ApiTopicRow[]> {
  const { store, query, now } = call;
  const clusters = await clustersNamed(call, query.cluster);
  const reviews = await store.review.advise(rows, { now, teams: call.config.teams }, query.outage);
  const grown = await store.trends.growth({
    ...rangeUpToNow(query, now),
    cluster: query.cluster,
    among: rows,
  });
  const growths = new Map(grown.map(({ cluster, topic, growth }) => [`${cluster} ${topic}`, growth]));
  return reviews.map(({ topic, evidence, advice: { suggestion, withheld } }) => {
    const cluster = clusters.find((state) => state.cluster === topic.cluster);
    return {
      ...presentTopic(topic.cluster, topic, topic.partitionCount, call.config.teams),
      growthBytesPerDay: growths.get(`${topic.cluster} ${topic.topic}`)?.bytesPerDay ?? null,
      worstLagSeconds: toSeconds(evidence.worstLagAgeMs),
      evidenceDays: evidence.observedMs / DAY,
      notChecked: cluster ? readersNotChecked(cluster, topic.topic) : [],
      suggestion: suggestion && presentRetentionCut(suggestion),
      withheld,
    };
  });
}

const FIGURES = {
  savings: ({ suggestion }: ApiTopicRow): number | null => suggestion && (suggestion.bytesSaved ?? 0),
  growth: (row: ApiTopicRow): number | null => row.growthBytesPerDay,
};

export async function listTopics(call: CallOf<'listTopics'>): Answer<'listTopics'> {
  const { store, query } = call;
  const { cluster, internal, sort, dir } = query;
  const filter = { cluster, team: chosenTeam(call), internal, search: query.q };
  const outageSeconds = toSeconds(query.outage);
  if (sort !== 'savings' && sort !== 'growth') {
    const order = { sort, descending: dir && dir === 'desc' };
    const page = await store.current.topics({
      ...filter,
      ...order,
      limit: query.limit,
      offset: offsetOf(query),
    });
    return { topics: await presentRows(call, page.items), outageSeconds, ...pageEnd(query, page.total) };
  }
  // These depend on the allowance and the period that were asked for, so the database cannot sort by them.
  const rows = await presentRows(call, (await store.current.topics({ ...filter, limit: ALL })).items);
  const sorted = sortKnown(rows, FIGURES[sort], dir ?? 'desc');
  return { topics: pageOf(sorted, query), outageSeconds, ...pageEnd(query, rows.length) };
}
