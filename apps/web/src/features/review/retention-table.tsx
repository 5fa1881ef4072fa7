import type { ApiTopicReview } from '@tideline/api';
import { describeSeconds } from '@tideline/api/wording';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { TopicLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NO_MATCH } from '../../table/local-table';
import { SearchBox } from '../../table/search-box';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { Select } from '../../ui/choices';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { Muted, show } from '../../ui/values';
import { NoSuggestion } from '../advice/no-suggestion';
import { remarkOn, SuggestionDialog } from '../advice/suggestion-dialog';
import { PerMonth } from './money';
import { useOutage, useScope } from './scope';

const PAGE_SIZE = 15;

const CHANGES = [
  { value: 'all', label: 'All topics' },
  { value: 'cut', label: 'Can be cut' },
  { value: 'raise', label: 'Need a raise' },
  { value: 'none', label: 'No suggestion' },
] as const;
const CHANGE = parseAsStringLiteral(CHANGES.map(({ value }) => value)).withDefault('all');

function Needed({ row }: { row: ApiTopicReview }): ReactNode {
  const { suggestion, withheld } = row;
  if (suggestion === null) return <NoSuggestion withheld={withheld} />;
  return (
    <Stack below={<span>{remarkOn(row)}</span>}>
      <SuggestionDialog row={row} suggestion={suggestion} />
    </Stack>
  );
}

const COLUMNS: Column<ApiTopicReview>[] = [
  {
    id: 'topic',
    header: 'Topic',
    className: 'min-w-30',
    cell: (row) => (
      <Stack
        below={
          <>
            {row.team && <span>{row.team}</span>}
            <ClusterIfSeveral cluster={row.cluster} />
          </>
        }
      >
        <TopicLink {...row} className="font-medium" />
      </Stack>
    ),
  },
  {
    id: 'disk',
    header: 'Disk',
    numeric: true,
    from: 'md',
    cell: (row) => <Stack below={<PerMonth amount={row.costPerMonth} />}>{show.bytes(row.diskBytes)}</Stack>,
  },
  column.word('keeps', 'Keeps', (row) => describeSeconds(row.retentionSeconds), {
    numeric: true,
    from: 'sm',
  }),
  column.seconds('worstLag', 'Worst lag age', (row) => row.worstLagSeconds, { from: 'md' }),
  { id: 'needs', header: 'Needs', numeric: true, cell: (row) => <Needed row={row} /> },
  {
    id: 'change',
    header: 'Change in disk',
    numeric: true,
    cell: ({ change, diskChangeBytes, costChangePerMonth }) =>
      change === 'none' ? (
        <Muted>N/A</Muted>
      ) : (
        <Stack below={<PerMonth amount={costChangePerMonth} signed />}>
          {show.byteChange(diskChangeBytes)}
        </Stack>
      ),
  },
];

export function RetentionTable(): ReactNode {
  const state = useTableState('', COLUMNS);
  const [change, setChange] = useQueryState('change', CHANGE);
  const filter = { q: state.search || undefined, change: change === 'all' ? undefined : change };
  return (
    <ServerTable
      title="Retention, by topic"
      note="What a topic needs is its readers' worst lag age in 92 days plus the outage allowance. The best saving comes first. Disk counts every replica."
      path="/review/topics"
      query={{ ...useScope(), outage: useOutage(), ...filter }}
      rows={(data) => data.topics}
      columns={COLUMNS}
      rowKey={({ cluster, topic }) => `${cluster} ${topic}`}
      state={state}
      pageSize={PAGE_SIZE}
      filters={
        <>
          <SearchBox label="Search topics" state={state} />
          <Select label="Change" value={change} options={CHANGES} onChange={setChange} />
        </>
      }
      empty={filter.q || filter.change ? NO_MATCH : <Placeholder title="No topic is known" />}
    />
  );
}
