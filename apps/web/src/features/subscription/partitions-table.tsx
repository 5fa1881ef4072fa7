import type { ApiSubscriptionDetail, ApiSubscriptionPartition } from '@tideline/api';
import { type ReactNode, useMemo } from 'react';
import { PageLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Sentence } from '../../time/sentence';
import { Meter } from '../../ui/meter';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { ACTIVITY_LABELS, STATUS_LOOKS, StatusBadge } from '../../ui/status';
import { Muted } from '../../ui/values';
import { DrawButton } from '../segments/drawn-partition';
import { TimeLeftCell } from '../subscription-list/time-left';
import { hasNoCommit } from './commitless';

type Row = ApiSubscriptionPartition;

const COMMIT = column.offset<Row>('commit', 'Commit', (row) => row.committed);

function remark({ reason, blockedByTransaction }: Row): string | null {
  return reason ?? (blockedByTransaction ? 'Held back by an open transaction' : null);
}

function columnsFor(cluster: string, topic: string, stale: boolean): Column<Row>[] {
  return [
    column.count('partition', 'Partition', (row) => row.partition, {
      sort: 'asc',
      numeric: false,
      cell: ({ partition }) => (
        <PageLink
          path="/topic"
          params={{ cluster, topic, partition: String(partition) }}
          aria-label={`Chart partition ${partition}`}
          className="link inline-block min-w-6 py-0.5"
        >
          {partition}
        </PageLink>
      ),
    }),
    column.word('status', 'Status', (row) => row.status, {
      cell: (row) => <StatusBadge status={row.status} stale={stale} />,
    }),
    column.seconds('headroom', 'Time left', (row) => row.headroomSeconds, {
      sort: 'asc',
      cell: (row) => <TimeLeftCell exposure={row} />,
    }),
    {
      id: 'used',
      header: 'Retention used',
      sort: 'desc',
      value: (row) => row.retentionUsed,
      cell: (row) => <Meter share={row.retentionUsed} tone={STATUS_LOOKS[row.status].tone} />,
    },
    column.text('activity', 'Activity', (row) => row.activity, {
      className: 'min-w-32 max-w-64',
      cell: (row) => (
        <Stack
          below={
            remark(row) && (
              <span>
                <Sentence>{remark(row)}</Sentence>
              </span>
            )
          }
        >
          {ACTIVITY_LABELS[row.activity]}
        </Stack>
      ),
    }),
    column.seconds('age', 'Lag age', (row) => row.lagSeconds, { sort: 'desc' }),
    column.count('lag', 'Lag', (row) => row.lag, { sort: 'desc' }),
    column.count('lost', 'Lost', (row) => row.lost, { sort: 'desc' }),
    column.offset('start', 'Start', (row) => row.start),
    {
      ...COMMIT,
      cell: (row) =>
        hasNoCommit(row) ? <span className="whitespace-nowrap">No commit</span> : COMMIT.cell(row),
    },
    column.offset('end', 'End', (row) => row.end),
    column.text('owner', 'Owner', ({ owner }) => owner && `${owner.clientId} ${owner.host}`, {
      className: 'wrap-anywhere min-w-32',
      cell: (row) =>
        row.owner ? (
          <Stack below={row.owner.host}>{row.owner.clientId}</Stack>
        ) : (
          <Muted>{hasNoCommit(row) ? 'Nobody owns it' : 'None'}</Muted>
        ),
    }),
    { id: 'map', header: 'Segments', cell: (row) => <DrawButton partition={row.partition} /> },
  ];
}

export function PartitionsTable({
  detail,
  stale,
}: {
  detail: ApiSubscriptionDetail;
  stale: boolean;
}): ReactNode {
  const { cluster, topic } = detail.subscription;
  const columns = useMemo(() => columnsFor(cluster, topic, stale), [cluster, topic, stale]);
  return (
    <LocalTable
      name=""
      title="Partitions"
      note="Worst first. A number leads to that partition's charts."
      columns={columns}
      rows={detail.partitions}
      rowKey={(row) => row.partition}
      empty={<Placeholder title="No partitions could be read" />}
    />
  );
}
