import type { ApiReaderOutage, ApiTeamOutage } from '@tideline/api';
import { describeSurvival } from '@tideline/api/wording';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { SubscriptionLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NO_MATCH } from '../../table/local-table';
import { SearchBox } from '../../table/search-box';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { Badge } from '../../ui/badge';
import { Toggle } from '../../ui/choices';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { Muted, show } from '../../ui/values';
import { PAGE_SIZE, TeamCell, useScope } from './scope';

function Shortest({ row: { survivesSeconds, readers, unknown } }: { row: ApiTeamOutage }): ReactNode {
  if (survivesSeconds !== null || unknown > 0) return show.seconds(survivesSeconds);
  return <Muted>{readers === 0 ? 'No readers' : 'No deadline'}</Muted>;
}

const TEAM_COLUMNS: Column<ApiTeamOutage>[] = [
  { id: 'team', header: 'Team', cell: ({ team }) => <TeamCell team={team} /> },
  { id: 'survives', header: 'Survives', numeric: true, sort: 'asc', cell: (row) => <Shortest row={row} /> },
  {
    id: 'weakest',
    header: 'Weakest reader',
    from: 'md',
    cell: ({ weakest }) => weakest && <SubscriptionLink {...weakest} />,
  },
  {
    id: 'weekend',
    header: 'Fail a weekend',
    numeric: true,
    cell: ({ failWeekend, readers, unknown }) => (
      <Stack below={unknown > 0 && <span>{show.count(unknown)} not known</span>}>
        {show.count(failWeekend)} of {show.count(readers)}
      </Stack>
    ),
  },
];

export function TeamOutages(): ReactNode {
  return (
    <ServerTable
      title="Outage survived, by team"
      note="How long all of a team's readers could stop, from now, before retention takes unread data. Commits may expire sooner."
      path="/review/outages"
      query={useScope()}
      rows={(data) => data.teams}
      columns={TEAM_COLUMNS}
      rowKey={({ team }) => team ?? ''}
      state={useTableState('outages', TEAM_COLUMNS, 'survives')}
      pageSize={PAGE_SIZE}
      empty={<Placeholder title="No reader is known" />}
    />
  );
}

const WEEKEND = {
  no: <Badge tone="warning">Loses data</Badge>,
  unknown: <Badge tone="unknown">Not known</Badge>,
  yes: <Muted>Survives</Muted>,
};

const READER_COLUMNS: Column<ApiReaderOutage>[] = [
  {
    id: 'reader',
    header: 'Reader, on its tightest topic',
    cell: (row) => (
      <Stack
        below={
          <>
            {row.team && <span>{row.team}</span>}
            <ClusterIfSeveral cluster={row.cluster} />
          </>
        }
      >
        <SubscriptionLink {...row} />
      </Stack>
    ),
  },
  column.word('survives', 'Survives', describeSurvival, { numeric: true, sort: 'asc' }),
  { id: 'weekend', header: 'A weekend', from: 'sm', cell: (row) => WEEKEND[row.survivesWeekend] },
];

export function ReaderOutages(): ReactNode {
  const state = useTableState('readers', READER_COLUMNS, 'survives');
  const [all, setAll] = useQueryState('readers.all', parseAsBoolean.withDefault(false));
  const query = {
    ...useScope(),
    q: state.search || undefined,
    survivesWeekend: all ? undefined : 'no,unknown',
  };
  return (
    <ServerTable
      title="A weekend off"
      note="The readers that would not survive 62 hours, as from Friday 18:00 to Monday 08:00, or are not known to."
      path="/review/readers"
      query={query}
      rows={(data) => data.readers}
      columns={READER_COLUMNS}
      rowKey={({ cluster, group }) => `${cluster} ${group}`}
      state={state}
      pageSize={PAGE_SIZE}
      filters={
        <>
          <SearchBox label="Search readers" state={state} />
          <Toggle label="All readers" checked={all} onChange={setAll} />
        </>
      }
      empty={state.search ? NO_MATCH : <Placeholder title="None among the readers that were checked" />}
    />
  );
}
