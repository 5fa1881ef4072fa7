import type { LimitsRequest } from '@tideline/core';
import {
  type Address,
  type ClusterSettings,
  type ClusterSnapshot,
  type ClusterSource,
  failedSnapshot,
  type GroupSnapshot,
  type Problem,
  parseBrokerAddress,
  type ReadRequest,
  type TimestampAnswer,
  type TimestampQuery,
} from '@tideline/core';
import { loadConnection } from '../credentials';
import { GroupReader } from '../groups/group-reader';
import { SharePositions } from '../groups/share-positions';
import { changeLimits } from '../holds/change-limits';
import { SegmentReader } from '../segments/segment-reader';
import { OffsetFinder } from '../topics/find-offsets';
import { LastStableReader } from '../topics/last-stable';
import { LogReader } from '../topics/log-reader';
import { readTopicConfigs } from '../topics/topic-configs';
import { explainUnlistedTopics, listTopics } from '../topics/topic-list';
import { TransactionFinder } from '../topics/transactions';
import { messageOf } from '../wire/wire-error';
import { reportBlindness } from './blindness';
import { BrokerLink } from './broker-link';
import { BrokerSettings } from './broker-settings';
import { ConnectionLanes } from './connection-lanes';
import { Failure } from './failure';
import { type ClusterMetadata, MetadataFinder } from './metadata-finder';
import { ProblemList } from './problem-list';
import { QUOTA_PROBLEM } from './quota';
import { type Reading, stepLimit } from './reading';
import { TimeLimit } from './time-limit';

/** Connects at the first read, and again whenever a connection is lost. */
export function openClusterSource(settings: ClusterSettings): ClusterSource {
  return new ClusterReader(settings);
}

interface Latest {
  reading: Reading;
  /** The list that the snapshot holds. */
  problems: Problem[];
}

const NOT_READ = 'The cluster has not been read';

class ClusterReader implements ClusterSource {
  readonly simulated = false;
  private readonly lanes: ConnectionLanes;
  private readonly finder: MetadataFinder;
  private readonly logs: LogReader;
  private readonly segments: SegmentReader;
  private readonly groups = new GroupReader();
  private readonly sharePositions = new SharePositions();
  private readonly lastStable = new LastStableReader();
  private readonly brokerSettings = new BrokerSettings();
  private readonly offsets = new OffsetFinder();
  private readonly transactions: TransactionFinder;
  private groupListRestricted = true;
  /** When the latest read began, and the one before it. */
  private readStarts = { latest: 0, previous: 0 };
  private bootstrap: Address[] | null = null;
  private toolsNeedOwnFile = false;
  private latest: Latest | null = null;

  constructor(private readonly settings: ClusterSettings) {
    this.lanes = new ConnectionLanes(() => loadConnection(settings));
    this.finder = new MetadataFinder(this.lanes.main);
    this.logs = new LogReader(this.finder);
    this.transactions = new TransactionFinder(this.finder);
    this.segments = new SegmentReader(settings);
  }

  async read(request: ReadRequest): Promise<ClusterSnapshot> {
    const limit = new TimeLimit(request.timeoutMs);
    this.latest = null;
    this.readStarts = { latest: performance.now(), previous: this.readStarts.latest };
    const metadata = await this.listCluster(limit);
    if (metadata instanceof Failure) return this.failed(metadata.reason);
    const reading = this.begin(metadata);
    const links = [...reading.links.values()];

    const unlisted = explainUnlistedTopics(
      reading,
      this.finder,
      request.knownTopics,
      stepLimit(reading, limit, 0.3),
    );
    // Commits come before ends, so that a commit is never ahead of the end that it is compared with.
    const lists = Promise.all([
      unlisted,
      this.groups.read(reading, metadata, request.knownGroups, unlisted, stepLimit(reading, limit, 0.6)),
    ]);
    // These take a broker longest, so they are asked for meanwhile.
    const sizes = this.logs.readSizesEarly(reading, stepLimit(reading, limit, 0.8));
    const configs = readTopicConfigs(reading, limit);
    const early = Promise.all([configs, ...sizes.answers.values()]);
    const [deletedTopics, groupList] = await Promise.race([lists, early.then(() => lists)]);
    if (links.every((link) => link.isDown)) return this.failed(links[0]?.error ?? 'No broker answered');

    const sampledAt = Date.now();
    const logsLimit = stepLimit(reading, limit, 0.8);
    const [storage] = await Promise.all([
      this.logs.read(reading, sizes, logsLimit),
      // On the same lane, and last, so that they cannot hold up the topics' settings.
      configs.then(() => this.brokerSettings.refresh(reading, limit.share(0.4))),
    ]);
    await this.logs.settle(reading, stepLimit(reading, limit, 0.5));
    this.sharePositions.correct(reading, groupList.groups);
    const evidence = {
      metadata,
      groupCount: groupList.listedCount,
      hasTransactionLogSettings: this.brokerSettings.haveTransactionLog(reading),
    };
    const [transactionsPossible] = await Promise.all([
      this.transactions.arePossible(evidence, limit.share(0.5)),
      this.lastStable.read(reading, groupList.groups, stepLimit(reading, limit, 0.5)),
      this.segments.read(reading, limit.share(0.5)),
    ]);

    reportBlindness(reading, { topics: metadata.topics.length, groups: groupList.listedCount, storage });
    // Sizes take the same right as the whole list of groups: Describe on the cluster.
    if (storage.access !== 'unanswered') this.groupListRestricted = storage.access !== 'granted';
    for (const { error } of links) if (error) reading.problems.add('unreachable', 'broker', error);
    const problems: Problem[] = [];
    this.latest = { reading, problems };
    this.publishProblems(this.latest);
    return {
      clusterId: metadata.clusterId,
      sampledAt,
      error: null,
      brokers: links.map((link) => this.brokerSettings.describe(link)),
      volumes: storage.volumes,
      topics: [...reading.topics.values()],
      groups: groupList.groups,
      groupListComplete: groupList.complete,
      groupListRestricted: this.groupListRestricted,
      transactionsPossible,
      deletedTopics,
      toolsNeedOwnFile: this.toolsNeedOwnFile,
      problems,
    };
  }

  async findOffsets(queries: readonly TimestampQuery[], timeoutMs: number): Promise<TimestampAnswer[]> {
    const { latest } = this;
    if (!latest) return queries.map(() => ({ kind: 'error', reason: NOT_READ }));
    const answers = await this.offsets.find(latest.reading, queries, new TimeLimit(timeoutMs));
    this.publishProblems(latest);
    return answers;
  }

  async rereadCommits(groups: readonly GroupSnapshot[], timeoutMs: number): Promise<void> {
    const { latest } = this;
    if (!latest) {
      for (const group of groups) Object.assign(group, { commits: null, error: NOT_READ });
      return;
    }
    await this.groups.rereadCommits(latest.reading, groups, new TimeLimit(timeoutMs));
    this.sharePositions.correctAgain(latest.reading, groups);
    this.publishProblems(latest);
  }

  changeLimits(request: LimitsRequest): Promise<(string | null)[]> {
    const answering = [...(this.latest?.reading.links.values() ?? [])].filter(({ error }) => error === null);
    return changeLimits(
      this.settings,
      [...(this.bootstrap ?? []), ...answering.map(({ address }) => address)],
      request,
    );
  }

  async close(): Promise<void> {
    this.lanes.close();
    this.segments.close();
  }

  private async listCluster(limit: TimeLimit): Promise<ClusterMetadata | Failure> {
    try {
      if (!this.bootstrap) {
        const { brokers, toolsNeedOwnFile } = await loadConnection(this.settings);
        this.bootstrap = brokers.map(parseBrokerAddress);
        this.toolsNeedOwnFile = toolsNeedOwnFile;
      }
    } catch (error) {
      return new Failure('connect', messageOf(error));
    }
    if (this.bootstrap.length === 0) return new Failure('connect', 'No broker address is configured');
    return this.finder.listCluster(this.bootstrap, limit);
  }

  private begin(metadata: ClusterMetadata): Reading {
    const brokers = metadata.brokers.toSorted((a, b) => a.id - b.id);
    const links = new Map(
      brokers.map((broker) => [broker.id, new BrokerLink(broker.id, broker, this.lanes)]),
    );
    this.lanes.setBrokers(brokers);
    const { settings } = this;
    const reading: Reading = {
      settings,
      clusterId: metadata.clusterId,
      links,
      topics: new Map(),
      drained: new Set(),
      problems: new ProblemList(),
    };
    listTopics(reading, metadata);
    return reading;
  }

  /** In place: what is asked after the read belongs to the same poll, whose snapshot is already handed out. */
  private publishProblems({ reading, problems }: Latest): void {
    this.reportQuota(reading.problems);
    problems.splice(0, problems.length, ...reading.problems.toArray());
  }

  /** The poll before counts too, so that a quota which bites now and then is not announced anew each time. */
  private reportQuota(problems: ProblemList): void {
    if (this.lanes.quota.lastThrottledAt >= this.readStarts.previous)
      problems.add('throttled', 'broker', QUOTA_PROBLEM);
  }

  private failed(error: string): ClusterSnapshot {
    // The client's file may name other brokers by the next read.
    this.bootstrap = null;
    const problems = new ProblemList();
    this.reportQuota(problems);
    return { ...failedSnapshot(error, Date.now()), problems: problems.toArray() };
  }
}
