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
import type { RangeText } from '../../time/range';
import { Time } from '../../time/time';
import { Meter } from '../../ui/meter';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { StatusBadge } from '../../ui/status';
import { Muted, show } from '../../ui/values';
import { rangeAround } from '../episode/episode-history';
import { subscriptionKey } from '../subscription-list/columns';

const PAGE_SIZE = 10;
const NO_HISTORY = <Placeholder title="No history in this period" />;

interface ReviewProps {
  review: Pick<Query<'/trends'>, 'cluster' | 'team'> & RangeText;
}

/** Links open the subject on the period under review. */
type Ranged<Row> = Row & { range: RangeText };

function onRange<Row>(rows: Row[], { from, to }: RangeText): Ranged<Row>[] {
  return rows.map((row) => ({ ...row, range: { from, to } }));
}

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

export function GroupTrends({ review }: ReviewProps): ReactNode {
  const state = useTableState('groups', GROUP_COLUMNS, 'least');
  const query = { ...review, q: state.search || undefined };
  return (
    <ServerTable
      title="Least time left"
      note="Without dormant and retired readers."
      actions={<SearchBox label="Search groups" state={state} />}
      path="/trends/groups"
      query={query}
      rows={(data) => onRange(data.groups, review)}
      columns={GROUP_COLUMNS}
      rowKey={(row) => JSON.stringify([row.cluster, row.group])}
      state={state}
      pageSize={PAGE_SIZE}
      empty={state.search ? NO_MATCH : NO_HISTORY}
    />
  );
}

function Grown({ bytes, since }: { bytes: number | null; since: string | null }): ReactNode {
  return (
    <Stack
      below={
        since && (
          <span>
            since <Time at={since} />
          </span>
        )
      }
    >
      {show.growth(bytes)}
    </Stack>
  );
}

const TOPIC_COLUMNS: Column<Ranged<ApiTopicTrend>>[] = [
  {
    id: 'topic',
    header: 'Topic',
    cell: ({ cluster, topic, range, deleted }) => (
      <Stack
        below={
          <>
            {deleted && <span>deleted</span>}
            <ClusterIfSeveral cluster={cluster} />
          </>
        }
      >
        <PageLink path="/topic" params={{ cluster, topic, ...range }} className="row-link">
          <Name>{topic}</Name>
        </PageLink>
      </Stack>
    ),
  },
  column.bytes('size', 'Size', (row) => row.sizeBytes, { from: 'sm' }),
  {
    id: 'growth',
    header: 'Growth',
    numeric: true,
    sort: 'desc',
    cell: (row) => <Grown bytes={row.growthBytes} since={row.growthSince} />,
  },
  {
    id: 'before',
    header: 'Before',
    numeric: true,
    className: 'text-muted',
    cell: (row) => <Grown bytes={row.previousGrowthBytes} since={row.previousGrowthSince} />,
  },
];

export function TopicTrends({ review }: ReviewProps): ReactNode {
  const state = useTableState('topics', TOPIC_COLUMNS, 'growth');
  const query = { ...review, q: state.search || undefined };
  return (
    <ServerTable
      title="Topic growth"
      note="One copy, from peak to peak, so that the deletion of a segment does not swing it."
      actions={<SearchBox label="Search topics" state={state} />}
      path="/trends/topics"
      query={query}
      rows={(data) => onRange(data.topics, review)}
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
    cell: (miss) => <Identity row={{ ...miss, range: rangeAround(miss.from, miss.to) }} />,
  },
  column.time('began', 'Began', (miss) => miss.from),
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
