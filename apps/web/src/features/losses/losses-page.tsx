'use client';

import type { ApiLossIncident } from '@tideline/api';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { sentenceCase } from '../../format/names';
import { ClusterFilter, useClusterFilter } from '../../shell/cluster-filter';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { PageLink } from '../../shell/links';
import { SubscriptionName } from '../../shell/names';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { TeamIfMixed } from '../../shell/team-name';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NO_MATCH } from '../../table/local-table';
import { LogTable } from '../../table/log-table';
import { SearchBox, usePageSearch } from '../../table/search-box';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { AcknowledgeAllDialog } from '../decisions/acknowledge-all-dialog';
import { LossPage } from './loss-page';
import { RecordSpan } from './record-span';
import { causesOf } from './wording';

function Identity({ loss }: { loss: ApiLossIncident }): ReactNode {
  const remarks = (
    <>
      <span>{sentenceCase(loss.certainty)}</span>
      {loss.atFirstSight && <span>Before first sight</span>}
      {loss.markersOnly && <span>Perhaps only markers</span>}
      <TeamIfMixed team={loss.team} />
      <ClusterIfSeveral cluster={loss.cluster} />
    </>
  );
  return (
    <Stack below={remarks}>
      <PageLink path="/losses" params={{ id: loss.id }} className="row-link">
        <SubscriptionName {...loss} />
      </PageLink>
    </Stack>
  );
}

const COLUMNS: Column<ApiLossIncident>[] = [
  { id: 'loss', header: 'Group on topic', className: 'lg:w-1/3', cell: (loss) => <Identity loss={loss} /> },
  column.count('lost', 'Offsets lost', (loss) => loss.lost),
  column.count('partitions', 'Partitions', (loss) => loss.partitionCount, { from: 'md' }),
  column.text('cause', 'Cause', causesOf, { from: 'sm' }),
  { id: 'records', header: 'Records written', from: 'lg', cell: (loss) => <RecordSpan span={loss} /> },
  column.time('found', 'Found', (loss) => loss.openedAt, { numeric: true }),
];

interface LossesTableProps {
  state: ApiLossIncident['state'];
  title: string;
  note: string;
  empty: string;
}

function LossesTable({ state, empty, ...panel }: LossesTableProps): ReactNode {
  const q = usePageSearch().search || undefined;
  const query = { q, cluster: useClusterFilter(), team: useTeamFilter(), state, limit: 20 };
  return (
    <LogTable
      {...panel}
      path="/loss-incidents"
      query={query}
      rows={(data) => data.incidents}
      columns={COLUMNS}
      rowKey={(loss) => loss.id}
      name={state === 'open' ? 'open' : ''}
      empty={q ? NO_MATCH : <Placeholder title={empty} />}
    />
  );
}

export function LossesPage(): ReactNode {
  const id = useSearchParams().get('id');
  const search = usePageSearch();
  const cluster = useClusterFilter();
  const team = useTeamFilter();
  if (id) return <LossPage key={id} id={id} />;
  return (
    <Page
      title="Losses"
      actions={
        <>
          <SearchBox label="Search by name" state={search} />
          <ClusterFilter />
          <AcknowledgeAllDialog
            filter={{ cluster, team, q: search.search || undefined, kind: 'data-lost' }}
          />
        </>
      }
    >
      <LossesTable
        state="open"
        title="Open losses"
        note="The group's commits are still outside the log."
        empty="No loss is open"
      />
      <LossesTable
        state="closed"
        title="Past losses"
        note="Kept for good, newest first."
        empty="None is on record"
      />
    </Page>
  );
}
