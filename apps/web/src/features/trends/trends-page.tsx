'use client';

import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import { ClusterFilter, useClusterFilter } from '../../shell/cluster-filter';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { UnreadClusters } from '../../shell/unread-clusters';
import { lastRange, PRESETS } from '../../time/range';
import { useRange } from '../../time/use-range';
import { Comparison } from './comparison';
import { GroupTrends, NearMisses, TopicTrends } from './tables';
import { TrendCharts } from './trend-charts';

/** The page's time range is the period of every figure, chart and table on it. */
function Trends(): ReactNode {
  const review = { cluster: useClusterFilter(), team: useTeamFilter(), ...useRange().range };
  return (
    <>
      <UnreadClusters />
      <Loaded resource={useApi('/trends', review)} framed>
        {(data) => (
          <>
            <Comparison trends={data} />
            <TrendCharts trends={data} />
          </>
        )}
      </Loaded>
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <GroupTrends review={review} />
        <TopicTrends review={review} />
      </div>
      <NearMisses review={review} />
    </>
  );
}

export function TrendsPage(): ReactNode {
  // A link can say `period=30d` for `from=now-30d&to=now`, as in the API.
  const [period] = useQueryState('period', parseAsString);
  return (
    <Page
      title="Trends"
      actions={<ClusterFilter />}
      range={lastRange(PRESETS.find((one) => one === period) ?? '7d')}
    >
      <Trends />
    </Page>
  );
}
