import type { ApiAlert } from '@tideline/api';
import { type ReactNode, useMemo } from 'react';
import { SubscriptionLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Countdown } from '../../time/time';

type Row = ApiAlert['idleReaders'][number];

const TIME_LEFT: Column<Row> = {
  id: 'left',
  header: 'Time left, as paged',
  numeric: true,
  from: 'sm',
  cell: (row) => <Countdown at={row.deadlineAt} passed="Run out" />,
};

/** The deadlines are those of the page. An alert often ends because they have moved, so then none counts down. */
export function idleReaderColumns(cluster: string, hasEnded: boolean): Column<Row>[] {
  return [
    column.text('reader', 'Group on topic', ({ group, topic }) => `${group} on ${topic}`, {
      cell: (row) => <SubscriptionLink cluster={cluster} {...row} />,
    }),
    column.time('deadline', 'Deadline, as paged', (row) => row.deadlineAt, {
      csvHeader: 'Can lose data from',
      numeric: true,
    }),
    ...(hasEnded ? [] : [TIME_LEFT]),
  ];
}

export function IdleReaders({ alert: { cluster, idleReaders, resolvedAt } }: { alert: ApiAlert }): ReactNode {
  const columns = useMemo(() => idleReaderColumns(cluster, resolvedAt !== null), [cluster, resolvedAt]);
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
