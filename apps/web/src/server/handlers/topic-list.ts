import { type ApiTopicRow, presentRetentionCut, presentTopic, toSeconds } from '@tideline/api';
import { DAY, readersNotChecked } from '@tideline/core';
import type { TopicKey, TopicRow } from '@tideline/store';
import { clustersNamed } from '../reads/clusters';
import { ALL, offsetOf, pageEnd, pageOf, sortKnown } from '../reads/paging';
import { rangeUpToNow } from '../reads/range';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

type FigureOf = (topic: TopicKey) => number | null;

/** In bytes a day. */
async function readGrowths(
  { store, query, now }: CallOf<'listTopics'>,
  among: TopicRow[],
): Promise<FigureOf> {
  const grown = await store.trends.growth({ ...rangeUpToNow(query, now), cluster: query.cluster, among });
  const growths = new Map(grown.map(({ cluster, topic, growth }) => [`${cluster} ${topic}`, growth]));
  return ({ cluster, topic }) => growths.get(`${cluster} ${topic}`)?.bytesPerDay ?? null;
}

/** In bytes. */
async function readSavings(
  { store, query, now, config }: CallOf<'listTopics'>,
  among: TopicRow[],
): Promise<FigureOf> {
  const reviews = await store.review.advise(among, { now, teams: config.teams }, query.outage);
  const savings = new Map<TopicKey, number | null>(
    reviews.map(({ topic, advice: { suggestion } }) => [topic, suggestion && (suggestion.bytesSaved ?? 0)]),
  );
  return (topic) => savings.get(topic) ?? null;
}

async function presentRows(call: CallOf<'listTopics'>, rows: TopicRow[]): Promise<ApiTopicRow[]> {
  const { store, query, now } = call;
  const growthOf = await readGrowths(call, rows);
  const clusters = await clustersNamed(call, query.cluster);
  const reviews = await store.review.advise(rows, { now, teams: call.config.teams }, query.outage);
  return reviews.map(({ topic, evidence, advice: { suggestion, ...advice } }) => {
    const cluster = clusters.find((state) => state.cluster === topic.cluster);
    return {
      ...presentTopic(topic.cluster, topic, topic.partitionCount, call.config.teams),
      growthBytesPerDay: growthOf(topic),
      worstLagSeconds: toSeconds(evidence.worstLagAgeMs),
      evidenceDays: evidence.observedMs / DAY,
      notChecked: cluster ? readersNotChecked(cluster, topic.topic) : [],
      suggestion: suggestion && presentRetentionCut(suggestion),
      ...advice,
    };
  });
}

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
    const topics = await presentRows(call, page.items);
    return { topics, outageSeconds, ...pageEnd(query, page.total) };
  }
  // These depend on the allowance and the period that were asked for, so the database cannot sort by them.
  const { items } = await store.current.topics({ ...filter, limit: ALL });
  const figureOf = await (sort === 'growth' ? readGrowths : readSavings)(call, items);
  const page = pageOf(sortKnown(items, figureOf, dir ?? 'desc'), query);
  return { topics: await presentRows(call, page), outageSeconds, ...pageEnd(query, items.length) };
}
