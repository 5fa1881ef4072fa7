import {
  adviseRetention,
  bestSavingFirst,
  briefCommitsNotChecked,
  type ClusterOutlook,
  formatCount,
  type GrownTopic,
  isAttended,
  isOfTeam,
  mayHideGroups,
  narrowToTeam,
  notCheckedIn,
  ownerOf,
  type ReaderFigures,
  type Team,
  type TeamChoice,
  type TopicReview,
} from '@tideline/core';
import type { Sql } from '../database/database';
import { listTopics } from '../read/current-lists';
import { readClusters } from '../read/current-state';
import { namesHold, searchWords } from '../read/search';
import { isStale } from '../read/staleness';
import type { TrendReads } from '../trends/trend-reads';
import type { TimeRange } from '../types/common';
import type { ClusterState, TopicRow } from '../types/current';
import { readClusterOutlooks } from './cluster-outlooks';
import { LagEvidenceReads } from './lag-evidence';
import { oncePerPoll } from './once-per-poll';
import { type PolledReader, readPolledReaders, readUnsizedTopics } from './reader-figures';

export interface ReviewScope {
  now: number;
  teams: readonly Team[];
  team?: TeamChoice | undefined;
  cluster?: string | undefined;
}

const EVERY_TOPIC = 1_000_000;

/** The one source of the figures of the review, the weekly report and the suggestions on Storage. */
export class ReviewReads {
  private readonly evidence: LagEvidenceReads;
  private readonly readersOf = oncePerPoll(({ cluster }) => readPolledReaders(this.sql, cluster));
  private readonly topicsOf = oncePerPoll(
    async ({ cluster }) => (await listTopics(this.sql, { cluster, sort: 'topic', limit: EVERY_TOPIC })).items,
  );
  private readonly unsizedOf = oncePerPoll(async (state) =>
    readUnsizedTopics(this.sql, await this.topicsOf(state)),
  );

  constructor(
    private readonly sql: Sql,
    private readonly trends: TrendReads,
  ) {
    this.evidence = new LagEvidenceReads(sql);
  }

  /** Time left is unknown in a cluster that is not polled. */
  async readers(scope: ReviewScope): Promise<ReaderFigures[]> {
    const figures: ReaderFigures[] = [];
    for (const state of await this.clustersOf(scope)) {
      const isOld = isStale(state, scope.now);
      for (const reader of await this.readersOf(state)) {
        const team = ownerOf(scope.teams, reader);
        if (scope.team && team !== scope.team.name) continue;
        figures.push(isOld ? { team, ...reader, status: 'unknown', headroomMs: null } : { team, ...reader });
      }
    }
    return figures;
  }

  /** The subscriptions whose topic may have a size limit that could not be checked. */
  async unsized(state: ClusterState): Promise<PolledReader[]> {
    const topics = await this.unsizedOf(state);
    return topics.size === 0 ? [] : (await this.readersOf(state)).filter(({ topic }) => topics.has(topic));
  }

  /** What good news of these readers does not speak for, as phrases. */
  async notChecked(scope: ReviewScope, readers: readonly ReaderFigures[]): Promise<string[]> {
    const clusters = await this.clustersOf(scope);
    const checked = clusters.map(async (state) => {
      const unsized = await this.unsizedOf(state);
      const subscriptions = readers
        .filter((one) => one.cluster === state.cluster && isAttended(one) && unsized.has(one.topic))
        .map(({ topic }) => ({ topic, sizeLimitChecked: false }));
      return { ...narrowToTeam(scope.team, state), subscriptions };
    });
    const unattended = readers.filter((one) => !isAttended(one)).length;
    return [
      ...(clusters.length === 0 ? ['any cluster, as none has been polled'] : []),
      ...clusters.flatMap((state) => unreadIn(state, scope.now)),
      ...notCheckedIn(await Promise.all(checked)),
      ...clusters.flatMap(briefCommitsNotChecked),
      ...(unattended > 0 ? [formatCount(unattended, 'dormant or retired subscription')] : []),
    ];
  }

  /** For topics that the caller has chosen, in their order. */
  async advise<Row extends TopicRow>(
    topics: readonly Row[],
    scope: ReviewScope,
    outageMs: number,
  ): Promise<(TopicReview & { topic: Row })[]> {
    const { now, teams } = scope;
    const states = new Map((await this.clustersOf(scope)).map((state) => [state.cluster, state]));
    return (await this.evidence.of(topics, now)).flatMap(({ topic, evidence }) => {
      const cluster = states.get(topic.cluster);
      if (!cluster) return [];
      return {
        cluster: cluster.cluster,
        team: ownerOf(teams, { cluster: cluster.cluster, topic: topic.topic }),
        topic,
        evidence,
        advice: adviseRetention({ cluster, isStale: isStale(cluster, now), topic, evidence, outageMs }),
        pricePerGiBMonth: cluster.pricePerGiBMonth,
      };
    });
  }

  /** The best saving first. */
  async topics(
    scope: ReviewScope & { search?: string | undefined },
    outageMs: number,
  ): Promise<TopicReview[]> {
    const words = searchWords(scope.search);
    const all = await Promise.all((await this.clustersOf(scope)).map((state) => this.topicsOf(state)));
    const items = all
      .flat()
      .filter((row) => isOfTeam(scope.team, row) && namesHold(words, [row.cluster, row.topic]));
    return (await this.advise(items, scope, outageMs)).sort(bestSavingFirst);
  }

  /** The most growth first, with the topics that were deleted in the period. */
  async grown({ teams, team, cluster }: ReviewScope, period: TimeRange): Promise<GrownTopic[]> {
    return (await this.trends.growth({ ...period, cluster, team }))
      .map((row) => ({
        cluster: row.cluster,
        topic: row.topic,
        team: ownerOf(teams, row),
        sizeBytes: row.sizeBytes,
        growthBytes: row.growth?.bytes ?? null,
      }))
      .sort((a, b) => (b.growthBytes ?? -Number.MAX_VALUE) - (a.growthBytes ?? -Number.MAX_VALUE));
  }

  /** Volumes are shared, so no team narrows them. */
  async clusters(scope: ReviewScope): Promise<ClusterOutlook[]> {
    return readClusterOutlooks(this.sql, await this.clustersOf(scope), scope.now);
  }

  private async clustersOf({ cluster }: ReviewScope): Promise<ClusterState[]> {
    return (await readClusters(this.sql)).filter(
      (state) => cluster === undefined || state.cluster === cluster,
    );
  }
}

function unreadIn(state: ClusterState, now: number): string[] {
  if (isStale(state, now)) return [`${state.cluster}, which no agent has polled lately`];
  if (state.error !== null) return [`${state.cluster}, which cannot be read`];
  return mayHideGroups(state) ? [`groups in ${state.cluster} that Tideline could not read`] : [];
}
