import { type ApiTopicRow, presentRetentionCut, presentTopic, toSeconds } from '@tideline/api';
import { DAY, readersNotChecked, SECOND } from '@tideline/core';
import type { TopicRow } from '@tideline/store';
import { clustersNamed } from '../reads/clusters';
import { ALL, offsetOf, pageEnd, pageOf } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

async function presentRows(call: CallOf<'listTopics'>, rows: TopicRow[]): Promise<ApiTopicRow[]> {
  const { store, query, now } = call;
  const clusters = await clustersNamed(call, query.cluster);
  const reviews = await store.review.advise(rows, { now, teams: call.config.teams }, query.outage);
  return reviews.map(({ topic, evidence, advice: { suggestion, withheld } }) => {
    const cluster = clusters.find((state) => state.cluster === topic.cluster);
    const growth = topic.growthBytesPerSecond;
    return {
      ...presentTopic(topic.cluster, topic, topic.partitionCount, call.config.teams),
      growthBytesPerDay: growth === null ? null : Math.round((growth * DAY) / SECOND),
      worstLagSeconds: toSeconds(evidence.worstLagAgeMs),
      evidenceDays: evidence.observedMs / DAY,
      notChecked: cluster ? readersNotChecked(cluster, topic.topic) : [],
      suggestion: suggestion && presentRetentionCut(suggestion),
      withheld,
    };
  });
}

export async function listTopics(call: CallOf<'listTopics'>): Answer<'listTopics'> {
  const { store, query } = call;
  const { cluster, internal, sort, dir } = query;
  const filter = { cluster, team: chosenTeam(call), internal, search: query.q };
  const outageSeconds = toSeconds(query.outage);
  if (sort !== 'savings') {
    const order = { sort, descending: dir && dir === 'desc' };
    const page = await store.current.topics({
      ...filter,
      ...order,
      limit: query.limit,
      offset: offsetOf(query),
    });
    return { topics: await presentRows(call, page.items), outageSeconds, ...pageEnd(query, page.total) };
  }
  // Savings depend on the allowance that was asked for, so the database cannot sort by them.
  const rows = await presentRows(call, (await store.current.topics({ ...filter, limit: ALL })).items);
  const saved = ({ suggestion }: ApiTopicRow): number => (suggestion ? (suggestion.bytesSaved ?? 0) : -1);
  rows.sort((a, b) => (dir === 'asc' ? saved(a) - saved(b) : saved(b) - saved(a)));
  return { topics: pageOf(rows, query), outageSeconds, ...pageEnd(query, rows.length) };
}
