import {
  type Address,
  type ClusterSettings,
  type ClusterSnapshot,
  type ClusterSource,
  failedSnapshot,
  parseBrokerAddress,
  type ReadRequest,
  type TimestampAnswer,
  type TimestampQuery,
} from '@tideline/core';
import { loadConnection } from '../credentials';
import { GroupReader } from '../groups/group-reader';
import { SharePositions } from '../groups/share-positions';
import { SegmentReader } from '../segments/segment-reader';
import { findOffsets } from '../topics/find-offsets';
import { LastStableReader } from '../topics/last-stable';
import { LogReader } from '../topics/log-reader';
import { readTopicConfigs } from '../topics/topic-configs';
import { explainUnlistedTopics, listTopics } from '../topics/topic-list';
import { messageOf } from '../wire/wire-error';
import { reportBlindness } from './blindness';
import { BrokerLink } from './broker-link';
import { BrokerSettings } from './broker-settings';
import { ConnectionLanes } from './connection-lanes';
import { Deadline } from './deadline';
import { Failure } from './failure';
import { type ClusterMetadata, MetadataFinder } from './metadata-finder';
import { ProblemList } from './problem-list';
import { type Reading, stepDeadline } from './reading';

/** Connects at the first read, and again whenever a connection is lost. */
export function openClusterSource(settings: ClusterSettings): ClusterSource {
  return new ClusterReader(settings);
}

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
  private bootstrap: Address[] | null = null;
  private latest: Reading | null = null;

  constructor(private readonly settings: ClusterSettings) {
    this.lanes = new ConnectionLanes(() => loadConnection(settings));
    this.finder = new MetadataFinder(this.lanes.main);
    this.logs = new LogReader(this.finder);
    this.segments = new SegmentReader(settings);
  }

  async read(request: ReadRequest): Promise<ClusterSnapshot> {
    const deadline = new Deadline(request.timeoutMs);
    this.latest = null;
    const metadata = await this.listCluster(deadline);
    if (metadata instanceof Failure) return this.failed(metadata.reason);
    const reading = this.begin(metadata);
    const links = [...reading.links.values()];

    // Commits come before ends, so that a commit is never ahead of the end that it is compared with.
    const lists = Promise.all([
      explainUnlistedTopics(reading, this.finder, request.knownTopics, stepDeadline(reading, deadline, 0.5)),
      this.groups.read(reading, metadata, request.knownGroups, stepDeadline(reading, deadline, 0.6)),
    ]);
    // These take a broker longest, so they are asked for meanwhile, and again below where that has failed.
    const earlyDeadline = stepDeadline(reading, deadline, 0.6);
    const sizes = this.logs.readSizesEarly(reading, earlyDeadline);
    const unconfigured = readTopicConfigs(reading, [...reading.topics.values()], earlyDeadline);
    const early = Promise.all([unconfigured, ...sizes.answers.values()]);
    const [deletedTopics, groupList] = await Promise.race([lists, early.then(() => lists)]);
    if (links.every((link) => link.isDown)) return this.failed(links[0]?.error ?? 'No broker answered');

    const sampledAt = Date.now();
    const logsDeadline = stepDeadline(reading, deadline, 0.8);
    const [storage] = await Promise.all([
      this.logs.read(reading, sizes, logsDeadline),
      unconfigured.then((topics) => readTopicConfigs(reading, topics, logsDeadline)),
      this.brokerSettings.refresh(reading, logsDeadline),
    ]);
    await this.logs.settle(reading, stepDeadline(reading, deadline, 0.5));
    this.sharePositions.correct(reading, groupList.groups);
    await Promise.all([
      this.lastStable.read(reading, groupList.groups, stepDeadline(reading, deadline, 0.5)),
      this.segments.read(reading, deadline.share(0.5)),
    ]);

    reportBlindness(reading, { topics: metadata.topics.length, groups: groupList.listedCount, storage });
    for (const { error } of links) if (error) reading.problems.add('unreachable', 'broker', error);
    this.latest = reading;
    return {
      clusterId: metadata.clusterId,
      sampledAt,
      error: null,
      brokers: links.map((link) => this.brokerSettings.describe(link)),
      volumes: storage.volumes,
      topics: [...reading.topics.values()],
      groups: groupList.groups,
      groupListComplete: groupList.complete,
      groupListRestricted: true,
      transactionsPossible: true,
      deletedTopics,
      problems: reading.problems.toArray(),
    };
  }

  async findOffsets(queries: readonly TimestampQuery[], timeoutMs: number): Promise<TimestampAnswer[]> {
    if (!this.latest) return queries.map(() => ({ kind: 'error', reason: 'The cluster has not been read' }));
    return findOffsets(this.latest, queries, new Deadline(timeoutMs));
  }

  async rereadCommits(): Promise<void> {}

  async close(): Promise<void> {
    this.lanes.close();
    this.segments.close();
  }

  private async listCluster(deadline: Deadline): Promise<ClusterMetadata | Failure> {
    try {
      this.bootstrap ??= (await loadConnection(this.settings)).brokers.map(parseBrokerAddress);
    } catch (error) {
      return new Failure('connect', messageOf(error));
    }
    if (this.bootstrap.length === 0) return new Failure('connect', 'No broker address is configured');
    return this.finder.listCluster(this.bootstrap, deadline);
  }

  private begin(metadata: ClusterMetadata): Reading {
    const brokers = metadata.brokers.toSorted((a, b) => a.id - b.id);
    const links = new Map(
      brokers.map((broker) => [broker.id, new BrokerLink(broker.id, broker, this.lanes)]),
    );
    this.lanes.keepSideLanesTo(brokers);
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

  private failed(error: string): ClusterSnapshot {
    // The client's file may name other brokers by the next read.
    this.bootstrap = null;
    return failedSnapshot(error, Date.now());
  }
}
