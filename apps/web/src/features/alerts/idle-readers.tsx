import type { ApiAlert } from '@tideline/api';
import { type ReactNode, useMemo } from 'react';
import { SubscriptionLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';

type Row = ApiAlert['idleReaders'][number];

/** None counts down, since a raise or a cut may have moved it. */
function columnsFor(cluster: string): Column<Row>[] {
  return [
    column.text('reader', 'Group on topic', ({ group, topic }) => `${group} on ${topic}`, {
      cell: (row) => <SubscriptionLink cluster={cluster} {...row} />,
    }),
    column.time('deadline', 'Deadline, as paged', (row) => row.deadlineAt, {
      csvHeader: 'Can lose data from',
      numeric: true,
    }),
  ];
}

export function IdleReaders({ alert: { cluster, idleReaders } }: { alert: ApiAlert }): ReactNode {
  const columns = useMemo(() => columnsFor(cluster), [cluster]);
  if (idleReaders.length === 0) return null;
  return (
    <LocalTable
      name="idle"
      title="Idle readers named in this page"
      note="Idle since Tideline's first poll. They will not page again while they stay idle: restart or retire each one. Open one to see the time that it has left now."
      columns={columns}
      rows={idleReaders}
      rowKey={({ group, topic }) => `${topic} ${group}`}
      pageSize={10}
      empty={null}
    />
  );
}
