import type { ApiAlert } from '@tideline/api';
import { type ReactNode, useMemo } from 'react';
import { SubscriptionLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Countdown } from '../../time/time';

type Row = ApiAlert['idleReaders'][number];

function columnsFor(cluster: string): Column<Row>[] {
  return [
    column.text('reader', 'Group on topic', ({ group, topic }) => `${group} on ${topic}`, {
      cell: (row) => <SubscriptionLink cluster={cluster} {...row} />,
    }),
    column.time('deadline', 'Deadline', (row) => row.deadlineAt, {
      csvHeader: 'Can lose data from',
      numeric: true,
    }),
    {
      id: 'left',
      header: 'Time left',
      numeric: true,
      from: 'sm',
      cell: (row) => <Countdown at={row.deadlineAt} passed="Run out" />,
    },
  ];
}

export function IdleReaders({ alert: { cluster, idleReaders } }: { alert: ApiAlert }): ReactNode {
  const columns = useMemo(() => columnsFor(cluster), [cluster]);
  if (idleReaders.length === 0) return null;
  return (
    <LocalTable
      name="idle"
      title="Idle readers named in this page"
      note="Idle since Tideline's first poll, with the deadlines that the page gave. They will not page again while they stay idle: restart or retire each one."
      columns={columns}
      rows={idleReaders}
      rowKey={({ group, topic }) => `${topic} ${group}`}
      pageSize={10}
      empty={null}
    />
  );
}
