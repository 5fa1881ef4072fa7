'use client';

import type { ReaderType } from '@tideline/core';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import { sentenceCase } from '../../format/names';
import { READER_TYPE_LABELS } from '../../format/reader-types';
import { ClusterName } from '../../shell/cluster-name';
import { FreshnessNotice } from '../../shell/freshness-notice';
import { Name } from '../../shell/names';
import { Crumb, Page } from '../../shell/page-frame';
import { Subject } from '../../shell/subject';
import { TeamCrumb } from '../../shell/team-name';
import { Figure, FiguresPanel } from '../../ui/facts';
import { Placeholder } from '../../ui/placeholder';
import { show } from '../../ui/values';
import { AlertsTable } from '../alerts/alerts-table';
import { RetireDialog } from '../decisions/retire-dialog';
import { SilenceDialog } from '../decisions/silence-dialog';
import { CommitsLink } from '../subscription-list/commits-link';
import { SubscriptionTable } from '../subscription-list/subscription-table';
import { StopDialog } from '../what-if/stop-dialog';
import { EventsTable } from './events-table';
import { MembersTable } from './members-table';

function Group({ names }: { names: { cluster: string; group: string } }): ReactNode {
  const resource = useApi('/group', names);
  const actions = resource.data && (
    <>
      <StopDialog names={names} />
      <SilenceDialog target={names} />
      <RetireDialog target={names} />
      <CommitsLink names={names} />
    </>
  );
  return (
    <Page
      title={names.group}
      heading={
        <>
          <span className="font-normal text-muted">{resource.data?.group.source ? 'Reader' : 'Group'}</span>{' '}
          <Name>{names.group}</Name>
        </>
      }
      trail={
        <>
          <Crumb label="Cluster">
            <ClusterName cluster={names.cluster} />
          </Crumb>
          <TeamCrumb of={names} />
        </>
      }
      actions={actions}
    >
      <Loaded resource={resource} framed>
        {({ cluster, group, alerts }) => (
          <>
            <FreshnessNotice cluster={cluster} />
            <FiguresPanel>
              <Figure label="State" note={group.error}>
                {show.text(group.state)}
              </Figure>
              {group.source === null ? (
                <>
                  <Figure label="Members">{show.count(group.members?.length)}</Figure>
                  <Figure label="Protocol">{sentenceCase(group.type)}</Figure>
                </>
              ) : (
                <>
                  <Figure label="Type">{READER_TYPE_LABELS[group.type as ReaderType]}</Figure>
                  <Figure label="Source">{show.text(group.source)}</Figure>
                </>
              )}
              <Figure label="Open alerts">{show.count(alerts.length)}</Figure>
            </FiguresPanel>
            <SubscriptionTable
              name=""
              title="Topics"
              filter={names}
              pageSize={25}
              empty={<Placeholder title="The group has no commits" />}
            />
            {group.source === null && <MembersTable group={group} />}
          </>
        )}
      </Loaded>
      <EventsTable names={names} />
      <AlertsTable
        name="alerts"
        title="Alerts of this group"
        filter={names}
        pageSize={10}
        empty="It has had none"
      />
    </Page>
  );
}

export function GroupPage(): ReactNode {
  return <Subject needs={['group']}>{(names) => <Group names={names} />}</Subject>;
}
