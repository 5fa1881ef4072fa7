import type { ApiClusterOutlook, ApiTeamStorage } from '@tideline/api';
import { describeFill } from '@tideline/api/wording';
import { formatCount } from '@tideline/core';
import type { ReactNode } from 'react';
import { useClusterFilter } from '../../shell/cluster-filter';
import { PageLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { Muted, show } from '../../ui/values';
import { WholeDates } from '../../ui/whole-dates';
import { PerMonth } from './money';
import { PAGE_SIZE, TeamCell, useOutage, useScope } from './scope';

function Without({ topics }: { topics: number }): ReactNode {
  return topics > 0 && <span>without {formatCount(topics, 'topic')}</span>;
}

function Change({
  change: { topics, unknown, bytes, costPerMonth },
}: {
  change: ApiTeamStorage['cuts'];
}): ReactNode {
  if (topics === 0) return <Muted>None</Muted>;
  return (
    <Stack
      below={
        <>
          <PerMonth amount={costPerMonth} />
          <Without topics={unknown} />
        </>
      }
    >
      {show.bytes(bytes)}
    </Stack>
  );
}

const TEAM_COLUMNS: Column<ApiTeamStorage>[] = [
  { id: 'team', header: 'Team', cell: ({ team }) => <TeamCell team={team} /> },
  column.count('topics', 'Topics', (row) => row.topics, { from: 'md' }),
  {
    id: 'disk',
    header: 'Disk',
    numeric: true,
    sort: 'desc',
    cell: ({ diskBytes, costPerMonth, missing }) => (
      <Stack
        below={
          <>
            <PerMonth amount={costPerMonth} />
            <Without topics={missing.size} />
          </>
        }
      >
        {show.bytes(diskBytes)}
      </Stack>
    ),
  },
  {
    id: 'growth',
    header: 'Growth in 7d',
    numeric: true,
    cell: ({ growthBytes, missing }) => (
      <Stack below={<Without topics={missing.growth} />}>{show.byteChange(growthBytes)}</Stack>
    ),
  },
  { id: 'cuts', header: 'Cuts save', numeric: true, from: 'sm', cell: (row) => <Change change={row.cuts} /> },
  {
    id: 'raises',
    header: 'Raises add',
    numeric: true,
    from: 'sm',
    cell: (row) => <Change change={row.raises} />,
  },
];

export function TeamStorage(): ReactNode {
  return (
    <ServerTable
      title="Storage, by team"
      note="Of the topics that a team owns. Disk counts every replica, and growth one copy, as on Trends."
      path="/review/teams"
      query={{ ...useScope(), outage: useOutage() }}
      rows={(data) => data.teams}
      columns={TEAM_COLUMNS}
      rowKey={({ team }) => team ?? ''}
      state={useTableState('storage', TEAM_COLUMNS, 'disk')}
      pageSize={PAGE_SIZE}
      empty={<Placeholder title="No topic is known" />}
    />
  );
}

const CLUSTER_COLUMNS: Column<ApiClusterOutlook>[] = [
  {
    id: 'cluster',
    header: 'Cluster',
    className: 'sm:min-w-44',
    cell: ({ cluster, volume }) => (
      <Stack
        below={
          volume && (
            <span className="wrap-anywhere">{show.text(`broker ${volume.broker}, ${volume.path}`)}</span>
          )
        }
      >
        <PageLink path="/storage" params={{ cluster }} className="row-link">
          {cluster}
        </PageLink>
      </Stack>
    ),
  },
  column.bytes('free', 'Free', (row) => row.volume?.freeBytes ?? null, { from: 'sm' }),
  column.byteChange('trend', 'Trend a day', (row) => row.bytesPerDay),
  {
    id: 'full',
    header: 'Full (UTC)',
    sort: 'asc',
    cell: (row) => <WholeDates>{describeFill(row).replace(/^not/, 'Not')}</WholeDates>,
  },
];

export function ClusterOutlooks(): ReactNode {
  return (
    <ServerTable
      title="When a volume fills"
      note="Each cluster's first, if the last four weeks go on. It takes 8 days of history."
      path="/review/clusters"
      query={{ cluster: useClusterFilter() }}
      rows={(data) => data.clusters}
      columns={CLUSTER_COLUMNS}
      rowKey={({ cluster }) => cluster}
      state={useTableState('clusters', CLUSTER_COLUMNS, 'full')}
      pageSize={PAGE_SIZE}
      empty={<Placeholder title="No cluster has been polled" />}
    />
  );
}
