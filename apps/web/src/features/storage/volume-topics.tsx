import type { ApiVolume } from '@tideline/api';
import type { ReactNode } from 'react';
import { TopicLink } from '../../shell/links';
import { useTeamFilter } from '../../shell/team-filter';
import { IfRead } from '../../shell/unread-clusters';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { Placeholder } from '../../ui/placeholder';
import { forecastColumn } from './forecast-column';

const PAGE_SIZE = 6;

type Share = ApiVolume['topics'][number] & { cluster: string };

const COLUMNS: Column<Share>[] = [
  { id: 'topic', header: 'Topic', cell: (share) => <TopicLink {...share} /> },
  column.bytes('size', 'Size here', (share) => share.sizeBytes, { sort: 'desc' }),
  forecastColumn("Kept for the volume's ten fastest-growing topics, once their write rate is known"),
];

export function VolumeTopics({ volume: { cluster, broker, path } }: { volume: ApiVolume }): ReactNode {
  return (
    <ServerTable
      title="On this volume"
      note="Each topic's replicas here."
      path="/volume/topics"
      query={{ cluster, broker, path, team: useTeamFilter() }}
      rows={(data) => data.topics.map((share) => ({ ...share, cluster }))}
      columns={COLUMNS}
      rowKey={(share) => share.topic}
      state={useTableState('behind', COLUMNS, 'size')}
      pageSize={PAGE_SIZE}
      empty={
        <IfRead>
          <Placeholder title="No watched topic" />
        </IfRead>
      }
    />
  );
}
