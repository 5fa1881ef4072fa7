'use client';

import type { ApiTopic, ApiTopicDetail } from '@tideline/api';
import { formatBytes, SECOND } from '@tideline/core';
import { CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { get } from '../../client/request';
import { type Resource, useApi } from '../../client/use-api';
import { formatRecordRate } from '../../format/numbers';
import { SEGMENT_SOURCES } from '../../format/settings';
import { ClusterName } from '../../shell/cluster-name';
import { FreshnessNotice } from '../../shell/freshness-notice';
import { Name } from '../../shell/names';
import { Crumb, Page, type Titles } from '../../shell/page-frame';
import { Subject } from '../../shell/subject';
import { TeamCrumb } from '../../shell/team-name';
import { currentOf, Unassessed } from '../../shell/unassessed';
import { useFittedRange } from '../../time/use-fitted-range';
import { Badge } from '../../ui/badge';
import { Figure, FiguresPanel } from '../../ui/facts';
import { Notice } from '../../ui/notice';
import { Placeholder } from '../../ui/placeholder';
import { show } from '../../ui/values';
import { Findings } from '../advice/findings';
import { TopicRaise } from '../raises/topic-raise';
import { SubscriptionTable } from '../subscription-list/subscription-table';
import { RetentionDialog } from '../what-if/retention-dialog';
import { ConfigHistoryTable } from './config-history-table';
import { GrowthFigure } from './growth-figure';
import { TopicHistory } from './history';
import { TopicPartitionsTable } from './partitions-table';
import { configuredRetention, RetentionPanel } from './retention';

interface Names {
  cluster: string;
  topic: string;
}

/** A day shows the daily cycle, and still each segment's deletion. */
const LONGEST_DEFAULT_SECONDS = 24 * 3600;

function titles({ cluster, topic }: Names): Titles {
  return {
    title: topic,
    heading: (
      <>
        <span className="font-normal text-muted">Topic</span> <Name>{topic}</Name>
      </>
    ),
    trail: (
      <>
        <Crumb label="Cluster">
          <ClusterName cluster={cluster} />
        </Crumb>
        <TeamCrumb of={{ cluster, topic }} />
      </>
    ),
  };
}

function Headline({ topic }: { topic: ApiTopic }): ReactNode {
  return (
    <FiguresPanel>
      <Figure label="Size" note={topic.diskBytes !== null && `${formatBytes(topic.diskBytes)} with replicas`}>
        {show.bytes(topic.sizeBytes)}
      </Figure>
      <GrowthFigure cluster={topic.cluster} topic={topic.topic} />
      <Figure
        label="Write rate"
        note={
          topic.writeRecordsPerSecond !== null &&
          `${formatRecordRate(topic.writeRecordsPerSecond)} in records`
        }
      >
        {show.byteRate(topic.writeBytesPerSecond)}
      </Figure>
      <Figure label="Segments" note={topic.segmentsSource && SEGMENT_SOURCES[topic.segmentsSource]}>
        {show.count(topic.segments)}
      </Figure>
      <Figure label="Oldest record" note={<>configured: {configuredRetention(topic)}</>}>
        {show.seconds(topic.oldestRecordAgeSeconds)}
      </Figure>
      <Figure label="Partitions">{show.count(topic.partitionCount)}</Figure>
      <Figure label="Committed readers">{show.count(topic.readers)}</Figure>
    </FiguresPanel>
  );
}

function Assessed({
  names,
  detail,
  resource,
}: {
  names: Names;
  detail: ApiTopicDetail;
  resource: Resource<ApiTopicDetail>;
}): ReactNode {
  const { topic } = detail;
  const windowSeconds = Math.min(
    topic.oldestRecordAgeSeconds ?? LONGEST_DEFAULT_SECONDS,
    LONGEST_DEFAULT_SECONDS,
  );
  const range = useFittedRange(
    windowSeconds * SECOND,
    async (span) => (await get('/topic/series', { ...names, ...span, partitions: '' })).points,
  );
  return (
    <Page
      {...titles(names)}
      badges={topic.internal && <Badge>Internal</Badge>}
      actions={<RetentionDialog topic={topic} />}
      range={range}
    >
      <Loaded resource={resource} framed>
        {() => (
          <>
            <FreshnessNotice cluster={detail.cluster} />
            {topic.error && (
              <Notice tone="unknown" icon={CircleHelp} title="Not read.">
                {topic.error}
              </Notice>
            )}
            <Headline topic={topic} />
            <TopicRaise {...names} />
            <Findings findings={topic.findings} />
            <TopicHistory names={names} topic={topic} />
            <SubscriptionTable
              name="readers"
              title="Readers"
              filter={names}
              empty={
                <Placeholder title="No group has commits here">
                  That does not mean that nobody reads it: some readers, such as Spark, commit nothing.
                </Placeholder>
              }
            />
            <div className="grid items-start gap-4 lg:grid-cols-[25rem_minmax(0,1fr)]">
              <RetentionPanel topic={topic} />
              <ConfigHistoryTable events={detail.configHistory} />
            </div>
            <TopicPartitionsTable partitions={detail.partitions} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Topic({ names }: { names: Names }): ReactNode {
  const resource = useApi('/topic', names);
  const detail = currentOf(resource);
  if (detail) return <Assessed names={names} detail={detail} resource={resource} />;
  return <Unassessed titles={titles(names)} resource={resource} history={<TopicHistory names={names} />} />;
}

export function TopicPage(): ReactNode {
  return <Subject needs={['topic']}>{(names) => <Topic names={names} />}</Subject>;
}
