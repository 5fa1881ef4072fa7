'use client';

import type { ApiSubscriptionDetail } from '@tideline/api';
import { DAY, SECOND } from '@tideline/core';
import { type ReactNode, useState } from 'react';
import { Loaded } from '../../client/loaded';
import { type Resource, useApi } from '../../client/use-api';
import { isKafkaGroup, READER_TYPE_LABELS } from '../../format/reader-types';
import { useStale } from '../../shell/app-state';
import { ClusterName } from '../../shell/cluster-name';
import { FreshnessNotice } from '../../shell/freshness-notice';
import { GroupLink, TopicLink } from '../../shell/links';
import { SubscriptionName, type SubscriptionNames } from '../../shell/names';
import { Crumb, Page, type Titles } from '../../shell/page-frame';
import { Subject } from '../../shell/subject';
import { TeamCrumb } from '../../shell/team-name';
import { currentOf, Unassessed } from '../../shell/unassessed';
import { currentTime } from '../../time/clock';
import { presetCovering, type RangeText } from '../../time/range';
import { Badge } from '../../ui/badge';
import { ACTIVITY_LABELS, isAtRisk } from '../../ui/status';
import { Findings } from '../advice/findings';
import { NextStep, Why } from '../cause/cause';
import { RetireDialog } from '../decisions/retire-dialog';
import { SilenceDialog } from '../decisions/silence-dialog';
import { EventsTable } from '../group/events-table';
import { TopicRaise } from '../raises/topic-raise';
import { SegmentsPanel } from '../segments/segments-panel';
import { isStalledEarly, SubscriptionBadge } from '../subscription-list/subscription-badge';
import { usePartition } from '../topic/partition-choice';
import { StopDialog } from '../what-if/stop-dialog';
import { Details } from './details';
import { SubscriptionHistory } from './history';
import { Notices } from './notices';
import { PartitionsTable } from './partitions-table';
import { RemedyPanel, useRemedyBuys } from './remedy-panel';
import { STANDINGS } from './standing';
import { Summary } from './summary';

function titles(names: SubscriptionNames): Titles {
  return {
    title: `${names.group} on ${names.topic}`,
    heading: <SubscriptionName {...names} />,
    trail: (
      <>
        <Crumb label="Cluster">
          <ClusterName cluster={names.cluster} />
        </Crumb>
        <TeamCrumb of={names} />
        <Crumb label="Group">
          <GroupLink {...names} />
        </Crumb>
        <Crumb label="Topic">
          <TopicLink {...names} />
        </Crumb>
      </>
    ),
  };
}

/** About one retention window, but no longer than the history so far and a near deadline call for. */
function startingRange({ subscription }: ApiSubscriptionDetail): RangeText {
  const deadlineMs = isAtRisk(subscription.status) ? (subscription.headroomSeconds ?? 0) * SECOND : 0;
  const watchedMs = Math.max(currentTime() - Date.parse(subscription.firstSeenAt), 2 * deadlineMs);
  const windowMs = subscription.windowSeconds === null ? DAY : subscription.windowSeconds * SECOND;
  return presetCovering(Math.min(windowMs, watchedMs));
}

interface AssessedProps {
  names: SubscriptionNames;
  detail: ApiSubscriptionDetail;
  resource: Resource<ApiSubscriptionDetail>;
}

function Assessed({ names, detail, resource }: AssessedProps): ReactNode {
  const { subscription } = detail;
  const [range] = useState(() => startingRange(detail));
  const stale = useStale(names.cluster);
  const standing = STANDINGS[subscription.standing];
  const urgent = isAtRisk(subscription.status);
  const why = { ...subscription, lastSeenAt: stale ? detail.cluster.sampledAt : null };
  const badges = (
    <>
      <SubscriptionBadge subscription={subscription} stale={stale} />
      {!(isStalledEarly(subscription) && subscription.activity === 'stalled') && (
        <Badge>{ACTIVITY_LABELS[subscription.activity]}</Badge>
      )}
      {!isKafkaGroup(subscription.readerType) && <Badge>{READER_TYPE_LABELS[subscription.readerType]}</Badge>}
      {standing && <Badge>{standing.label}</Badge>}
    </>
  );
  const actions = (
    <>
      <StopDialog names={names} />
      <SilenceDialog target={names} />
      {detail.retirementId === null && <RetireDialog target={names} />}
    </>
  );
  return (
    <Page
      {...titles(names)}
      badges={badges}
      lead={
        <>
          <FreshnessNotice cluster={detail.cluster} />
          <Summary detail={detail} stale={stale} why={<Why {...why} />} />
        </>
      }
      actions={actions}
      range={range}
    >
      <Loaded resource={resource} framed>
        {() => (
          <>
            <Notices detail={detail} />
            <NextStep {...why} />
            {urgent && <RemedyPanel title="Remedy" names={names} detail={detail} />}
            <TopicRaise cluster={names.cluster} topic={names.topic} />
            <div className="grid grid-cols-1 gap-4 xl:grid-cols-[minmax(0,1fr)_25rem]">
              <div className="flex flex-col gap-4">
                <SegmentsPanel detail={detail} />
                <SubscriptionHistory names={names} detail={detail} />
              </div>
              <div className="grid content-start gap-4 md:grid-cols-2 xl:grid-cols-1">
                <Details detail={detail} />
                {!urgent && <RemedyPanel title="If you need more time" names={names} detail={detail} />}
                <Findings findings={detail.topic.findings} />
              </div>
            </div>
            <PartitionsTable detail={detail} stale={stale} />
            <EventsTable names={names} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Subscription({ names }: { names: SubscriptionNames }): ReactNode {
  const [buys] = useRemedyBuys();
  const [partition] = usePartition();
  const resource = useApi('/subscription', {
    ...names,
    buys: buys ?? undefined,
    partition: partition ?? undefined,
  });
  const detail = currentOf(resource);
  if (detail) return <Assessed names={names} detail={detail} resource={resource} />;
  return (
    <Unassessed titles={titles(names)} resource={resource} history={<SubscriptionHistory names={names} />} />
  );
}

export function SubscriptionPage(): ReactNode {
  return <Subject needs={['group', 'topic']}>{(names) => <Subscription names={names} />}</Subject>;
}
