'use client';

import type { ApiUncoveredTopic } from '@tideline/api';
import { printable } from '@tideline/core';
import { Lightbulb } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../client/use-api';
import { READER_TYPE_LABELS } from '../../format/reader-types';
import { ClusterFilter, useClusterFilter } from '../../shell/cluster-filter';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { TopicLink } from '../../shell/links';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { TeamIfMixed } from '../../shell/team-name';
import { IfRead, UnreadClusters } from '../../shell/unread-clusters';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NO_MATCH } from '../../table/local-table';
import { SearchBox } from '../../table/search-box';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { Notice } from '../../ui/notice';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { show } from '../../ui/values';
import { configuredRetention } from '../topic/retention';
import { AddReader } from './add-reader';
import { Unowned } from './unowned';

const PAGE_SIZE = 20;

function Identity({ row }: { row: ApiUncoveredTopic }): ReactNode {
  const remarks = (
    <>
      {row.likelyReaders.map((type) => (
        <span key={type} className="text-warning">
          Likely read by {READER_TYPE_LABELS[type]}
        </span>
      ))}
      {row.notChecked.length > 0 && (
        <span className="wrap-anywhere">Not checked: {printable(row.notChecked.join('; '))}</span>
      )}
      <TeamIfMixed team={row.team} />
      <ClusterIfSeveral cluster={row.cluster} />
    </>
  );
  return (
    <Stack below={remarks}>
      <TopicLink {...row} className="font-medium" />
    </Stack>
  );
}

const COLUMNS: Column<ApiUncoveredTopic>[] = [
  { id: 'topic', header: 'Topic', cell: (row) => <Identity row={row} /> },
  {
    id: 'writes',
    header: 'Being written',
    numeric: true,
    cell: (row) => show.recordRate(row.writeRecordsPerSecond),
  },
  column.bytes('size', 'Size', (row) => row.sizeBytes, { from: 'md' }),
  column.seconds('oldest', 'Oldest record', (row) => row.oldestRecordAgeSeconds, { from: 'md' }),
  { id: 'retention', header: 'Retention', numeric: true, cell: configuredRetention },
];

function Hints({ cluster }: { cluster: string | undefined }): ReactNode {
  const hints = useApi('/topics/uncovered', { cluster, limit: 1 }).data?.hints ?? [];
  return hints.map(({ cluster, readerType, evidence }) => (
    <Notice
      key={`${readerType} ${cluster}`}
      tone="warning"
      icon={Lightbulb}
      title={`${READER_TYPE_LABELS[readerType]} probably reads ${cluster}.`}
    >
      {printable(evidence)}
    </Notice>
  ));
}

export function CoveragePage(): ReactNode {
  const cluster = useClusterFilter();
  const state = useTableState('', COLUMNS);
  return (
    <Page title="Coverage" actions={<ClusterFilter />}>
      <UnreadClusters />
      <Hints cluster={cluster} />
      <ServerTable
        title="Topics with no known reader"
        note="They hold records, and Tideline guards nobody on them. A topic that has a known reader may have unknown ones too."
        path="/topics/uncovered"
        query={{ cluster, team: useTeamFilter(), q: state.search || undefined }}
        rows={(data) => data.topics}
        columns={COLUMNS}
        rowKey={(row) => `${row.cluster} ${row.topic}`}
        state={state}
        pageSize={PAGE_SIZE}
        filters={<SearchBox label="Search topics" state={state} />}
        empty={
          state.search ? (
            NO_MATCH
          ) : (
            <IfRead>
              <Placeholder title="No topic with records is without a known reader" />
            </IfRead>
          )
        }
      />
      <Unowned cluster={cluster} />
      <AddReader />
    </Page>
  );
}
