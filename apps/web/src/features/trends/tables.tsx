import type { ApiGroupTrend, ApiNearMiss, ApiTopicTrend } from '@tideline/api';
import type { ReactNode } from 'react';
import type { Query } from '../../client/request';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { PageLink } from '../../shell/links';
import { Name, SubscriptionName, type SubscriptionNames } from '../../shell/names';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NO_MATCH } from '../../table/local-table';
import { SearchBox } from '../../table/search-box';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { absoluteRange, type RangeText } from '../../time/range';
import { Meter } from '../../ui/meter';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { StatusBadge } from '../../ui/status';
import { Muted } from '../../ui/values';
import { subscriptionKey } from '../subscription-list/columns';

const PAGE_SIZE = 10;
const NO_HISTORY = <Placeholder title="No history in this period" />;

interface ReviewProps {
  review: Pick<Query<'/trends'>, 'cluster' | 'period'>;
}

/** Links open the subject on the period under review. */
type Ranged<Row> = Row & { range: RangeText };

function Identity({ row: { cluster, group, topic, range } }: { row: Ranged<SubscriptionNames> }): ReactNode {
  return (
    <Stack below={<ClusterIfSeveral cluster={cluster} />}>
      <PageLink path="/subscription" params={{ cluster, group, topic, ...range }} className="row-link">
        <SubscriptionName group={group} topic={topic} />
      </PageLink>
    </Stack>
  );
}

const GROUP_COLUMNS: Column<Ranged<ApiGroupTrend>>[] = [
  { id: 'group', header: 'Group, on its tightest topic', cell: (row) => <Identity row={row} /> },
  {
    id: 'status',
    header: 'Worst',
    from: 'sm',
    cell: (row) =>
      row.worstStatus === 'unknown' ? (
        <Muted>Unknown at times</Muted>
      ) : (
        <StatusBadge status={row.worstStatus ?? 'unknown'} />
      ),
  },
  column.seconds('least', 'Least', (row) => row.leastHeadroomSeconds, { sort: 'asc' }),
  column.seconds('before', 'Before', (row) => row.previousLeastHeadroomSeconds, { className: 'text-muted' }),
];

export function GroupTrends({ review, range }: ReviewProps & { range: RangeText }): ReactNode {
  const state = useTableState('groups', GROUP_COLUMNS, 'least');
  const query = { ...review, q: state.search || undefined };
  return (
    <ServerTable
      title="Least time left"
      actions={<SearchBox label="Search groups" state={state} />}
      path="/trends/groups"
      query={query}
      rows={(data) => data.groups.map((row) => ({ ...row, range }))}
      columns={GROUP_COLUMNS}
      rowKey={(row) => JSON.stringify([row.cluster, row.group])}
      state={state}
      pageSize={PAGE_SIZE}
      empty={state.search ? NO_MATCH : NO_HISTORY}
    />
  );
}

const TOPIC_COLUMNS: Column<Ranged<ApiTopicTrend>>[] = [
  {
    id: 'topic',
    header: 'Topic',
    cell: ({ cluster, topic, range }) => (
      <Stack below={<ClusterIfSeveral cluster={cluster} />}>
        <PageLink path="/topic" params={{ cluster, topic, ...range }} className="row-link">
          <Name>{topic}</Name>
        </PageLink>
      </Stack>
    ),
  },
  column.bytes('size', 'Size', (row) => row.sizeBytes, { from: 'sm' }),
  column.byteChange('growth', 'Growth', (row) => row.growthBytes, { sort: 'desc' }),
  column.byteChange('before', 'Before', (row) => row.previousGrowthBytes, { className: 'text-muted' }),
];

export function TopicTrends({ review, range }: ReviewProps & { range: RangeText }): ReactNode {
  const state = useTableState('topics', TOPIC_COLUMNS, 'growth');
  const query = { ...review, q: state.search || undefined };
  return (
    <ServerTable
      title="Topic growth"
      actions={<SearchBox label="Search topics" state={state} />}
      path="/trends/topics"
      query={query}
      rows={(data) => data.topics.map((row) => ({ ...row, range }))}
      columns={TOPIC_COLUMNS}
      rowKey={(row) => `${row.cluster} ${row.topic}`}
      state={state}
      pageSize={PAGE_SIZE}
      empty={state.search ? NO_MATCH : NO_HISTORY}
    />
  );
}

const MISS_COLUMNS: Column<ApiNearMiss>[] = [
  {
    id: 'group',
    header: 'Group on topic',
    cell: (miss) => (
      <Identity
        row={{ ...miss, range: absoluteRange({ from: Date.parse(miss.from), to: Date.parse(miss.to) }) }}
      />
    ),
  },
  column.word('day', 'Day (UTC)', (miss) => miss.from.slice(0, 10)),
  column.seconds('least', 'Least time left', (miss) => miss.leastHeadroomSeconds, { sort: 'asc' }),
  {
    id: 'used',
    header: 'Retention used',
    from: 'md',
    className: 'w-56',
    cell: (miss) => <Meter share={miss.worstRetentionUsed} tone="critical" />,
  },
];

export function NearMisses({ review }: ReviewProps): ReactNode {
  const state = useTableState('misses', MISS_COLUMNS, 'least');
  return (
    <ServerTable
      title="Near misses"
      note="Subscriptions that were critical, and lost nothing."
      path="/trends/near-misses"
      query={review}
      rows={(data) => data.nearMisses}
      columns={MISS_COLUMNS}
      rowKey={(miss) => `${miss.from} ${subscriptionKey(miss)}`}
      state={state}
      pageSize={PAGE_SIZE}
      empty={<Placeholder title="None in this period" />}
    />
  );
}
