import type { ApiTopicRow } from '@tideline/api';
import { UNOWNED } from '@tideline/core';
import type { ReactNode } from 'react';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { TopicLink } from '../../shell/links';
import { useTeamFilter, useTeams } from '../../shell/team-filter';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { NO_MATCH } from '../../table/local-table';
import { SearchBox } from '../../table/search-box';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { RetireDialog } from '../decisions/retire-dialog';
import { SubscriptionTable } from '../subscription-list/subscription-table';

const COLUMNS: Column<ApiTopicRow>[] = [
  {
    id: 'topic',
    header: 'Topic',
    cell: (row) => (
      <Stack below={<ClusterIfSeveral cluster={row.cluster} />}>
        <TopicLink {...row} className="font-medium" />
      </Stack>
    ),
  },
  column.count('readers', 'Readers', (row) => row.readers, { sort: undefined }),
  column.bytes('size', 'Size', (row) => row.sizeBytes, { sort: undefined }),
];

/** The work that is left before everything has an owner. */
export function Unowned({ cluster }: { cluster: string | undefined }): ReactNode {
  const hasTeams = useTeams().length > 0;
  const team = useTeamFilter() ?? UNOWNED;
  const state = useTableState('unowned-topics', COLUMNS);
  if (!hasTeams || team !== UNOWNED) return null;
  return (
    <>
      <SubscriptionTable
        name="unowned"
        title="Readers with no team"
        note="Their alerts go only to shared channels. Add each to a team's groups in the config, or retire it."
        filter={{ cluster, team, retired: 'false' }}
        actions={<RetireDialog />}
        empty={<Placeholder title="Every reader has a team" />}
      />
      <ServerTable
        title="Topics with no team"
        note="The largest first. Add each to a team's topics in the config."
        path="/topics"
        query={{ cluster, team, internal: 'false', q: state.search || undefined }}
        rows={(data) => data.topics}
        columns={COLUMNS}
        rowKey={(row) => `${row.cluster} ${row.topic}`}
        state={state}
        pageSize={10}
        filters={<SearchBox label="Search unowned topics" state={state} />}
        empty={state.search ? NO_MATCH : <Placeholder title="Every topic has a team" />}
      />
    </>
  );
}
