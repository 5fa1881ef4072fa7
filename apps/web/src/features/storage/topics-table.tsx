import type { ApiTopicRow } from '@tideline/api';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { Query } from '../../client/request';
import { sentenceCase } from '../../format/names';
import { useClusterFilter } from '../../shell/cluster-filter';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { TopicLink } from '../../shell/links';
import { useTeamFilter } from '../../shell/team-filter';
import { IfRead } from '../../shell/unread-clusters';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NO_MATCH } from '../../table/local-table';
import { SearchBox } from '../../table/search-box';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { useRange } from '../../time/use-range';
import { Toggle } from '../../ui/choices';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { show } from '../../ui/values';
import { NoSuggestion } from '../advice/no-suggestion';
import { describeEvidence, remarkOn, SuggestionDialog } from '../advice/suggestion-dialog';
import { OutageChoice, useOutage } from '../review/scope';
import { configuredRetention } from '../topic/retention';

const PAGE_SIZE = 20;
const PARSERS = {
  internal: parseAsBoolean.withDefault(false),
  page: parseAsString,
};

function Suggestion({ row }: { row: ApiTopicRow }): ReactNode {
  const { withheld, suggestion, evidenceDays, notChecked } = row;
  if (suggestion === null) return <NoSuggestion withheld={withheld} />;
  return (
    <Stack
      below={
        <>
          <span>{remarkOn(row)}</span>
          <span>{describeEvidence(evidenceDays)}</span>
          {notChecked.length > 0 && <span>some readers not checked</span>}
        </>
      }
    >
      <SuggestionDialog row={row} suggestion={suggestion} notChecked={notChecked} />
    </Stack>
  );
}

function Identity({ row }: { row: ApiTopicRow }): ReactNode {
  const findings = row.findings.filter((finding) => finding.severity === 'warning');
  const remarks = (
    <>
      {findings.map(({ kind }) => (
        <span key={kind} className="text-warning">
          {sentenceCase(kind)}
        </span>
      ))}
      <ClusterIfSeveral cluster={row.cluster} />
    </>
  );
  return (
    <Stack below={remarks}>
      <TopicLink {...row} className="font-medium" />
    </Stack>
  );
}

/** Ids of sortable columns are the API's names for those sorts. */
const COLUMNS: Column<ApiTopicRow>[] = [
  { id: 'topic', header: 'Topic', sort: 'asc', className: 'min-w-36', cell: (row) => <Identity row={row} /> },
  column.bytes('size', 'Size', (row) => row.sizeBytes, { sort: 'desc' }),
  column.bytes('disk', 'With replicas', (row) => row.diskBytes, { sort: 'desc', from: 'md' }),
  {
    id: 'growth',
    header: 'Grew a day',
    numeric: true,
    sort: 'desc',
    cell: (row) => show.growth(row.growthBytesPerDay),
  },
  column.byteRate('writeRate', 'Write rate', (row) => row.writeBytesPerSecond, { sort: 'desc', from: 'lg' }),
  column.count('segments', 'Segments', (row) => row.segments, {
    sort: 'desc',
    from: 'lg',
    cell: (row) => (
      <>
        {row.segmentsSource === 'estimate' && <span title="Estimated">≈ </span>}
        {show.count(row.segments)}
      </>
    ),
  }),
  { id: 'retention', header: 'Retention', numeric: true, cell: configuredRetention },
  column.seconds('worstLag', 'Worst lag age', (row) => row.worstLagSeconds, { from: 'md' }),
  { id: 'suggestion', header: 'Suggested', numeric: true, cell: (row) => <Suggestion row={row} /> },
  column.bytes('savings', 'Would save, with replicas', (row) => row.suggestion?.bytesSaved ?? null, {
    sort: 'desc',
  }),
];

export function TopicsTable(): ReactNode {
  const state = useTableState('', COLUMNS, 'size');
  const [{ internal }, set] = useQueryStates(PARSERS);
  const outage = useOutage();
  const query: Query<'/topics'> = {
    cluster: useClusterFilter(),
    team: useTeamFilter(),
    ...useRange().range,
    q: state.search || undefined,
    sort: state.order?.sort as Query<'/topics'>['sort'],
    internal: internal ? undefined : 'false',
    outage,
  };
  const filters = (
    <>
      <SearchBox label="Search topics" state={state} />
      <OutageChoice />
      <Toggle
        label="Internal topics"
        checked={internal}
        onChange={(checked) => set({ internal: checked, page: null })}
      />
    </>
  );
  return (
    <ServerTable
      title="Topics"
      note="Size and growth are of one copy, and growth is over the time range. A suggested retention is the worst lag age seen plus an outage allowance."
      path="/topics"
      query={query}
      rows={(data) => data.topics}
      columns={COLUMNS}
      rowKey={(row) => `${row.cluster} ${row.topic}`}
      state={state}
      pageSize={PAGE_SIZE}
      filters={filters}
      empty={
        state.search ? (
          NO_MATCH
        ) : (
          <IfRead>
            <Placeholder title="No topics" />
          </IfRead>
        )
      }
    />
  );
}
