import type { ApiOverview } from '@tideline/api';
import { printable, type UnguardedReaders, unguardedReaders } from '@tideline/core';
import type { ReactNode } from 'react';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { TopicLink } from '../../shell/links';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Stack } from '../../ui/stack';
import { Muted } from '../../ui/values';

type Row = UnguardedReaders & { cluster: string };

export function notGuardedIn({ blindSpots }: ApiOverview): Row[] {
  return blindSpots.flatMap(({ cluster, kind, message, readers }) =>
    kind === 'unguarded'
      ? unguardedReaders({ problems: [{ kind, input: 'groups', message, readers }] }).map((row) => ({
          ...row,
          cluster,
        }))
      : [],
  );
}

const COLUMNS: Column<Row>[] = [
  column.text('groups', 'Groups', (row) => row.groups, {
    className: 'wrap-anywhere',
    cell: ({ groups }) => <span className="font-medium">{printable(groups)}</span>,
  }),
  column.text('topic', 'Topic', (row) => row.topic, {
    cell: ({ cluster, topic }) => (
      <Stack below={<ClusterIfSeveral cluster={cluster} />}>
        {topic === null ? (
          <Muted>More topics than are listed</Muted>
        ) : (
          <TopicLink cluster={cluster} topic={topic} className="link" />
        )}
      </Stack>
    ),
  }),
];

export function NotGuarded({ overview }: { overview: ApiOverview }): ReactNode {
  const rows = notGuardedIn(overview);
  if (rows.length === 0) return null;
  return (
    <LocalTable
      name="unguarded"
      title="Not guarded"
      note="They have members on the topic and no commit there, so Tideline cannot warn them of a loss. A broadcast consumer does this by design; any other may be stuck on its first record."
      columns={COLUMNS}
      rows={rows}
      rowKey={({ cluster, topic }) => `${topic} ${cluster}`}
      pageSize={5}
      empty={null}
    />
  );
}
