'use client';

import { LIMITS } from '@tideline/api/limits';
import { WEEK } from '@tideline/core';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { get } from '../../client/request';
import { useApi } from '../../client/use-api';
import { ClusterFilter, useClusterFilter } from '../../shell/cluster-filter';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { UnreadClusters } from '../../shell/unread-clusters';
import type { RangeText } from '../../time/range';
import { useFittedRange } from '../../time/use-fitted-range';
import { RaisesTable } from '../raises/raises-table';
import { TopicsTable } from './topics-table';
import { Volumes } from './volumes';

async function firstVolumeSamples(range: RangeText): Promise<{ at: string }[]> {
  const [volume] = (await get('/volumes', { limit: 1 })).volumes;
  if (!volume) return [];
  const { cluster, broker, path } = volume;
  return (await get('/volume/series', { cluster, broker, path, ...range })).points;
}

export function StoragePage(): ReactNode {
  const range = useFittedRange(WEEK, firstVolumeSamples);
  const volumes = useApi('/volumes', {
    cluster: useClusterFilter(),
    team: useTeamFilter(),
    limit: LIMITS.pageSize,
  });
  return (
    <Page title="Storage" actions={<ClusterFilter />} range={range}>
      <UnreadClusters />
      <Loaded resource={volumes} framed>
        {(data) => <Volumes volumes={data.volumes} />}
      </Loaded>
      <RaisesTable />
      <TopicsTable />
    </Page>
  );
}
