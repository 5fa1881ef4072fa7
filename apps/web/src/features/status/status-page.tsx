'use client';

import type { ApiStatus } from '@tideline/api';
import { formatBytes } from '@tideline/core';
import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { lastRange } from '../../time/range';
import { Figure, FiguresPanel } from '../../ui/facts';
import { Notice } from '../../ui/notice';
import { show } from '../../ui/values';
import { ChannelsTable } from './channels-table';
import { ClusterStatus } from './cluster-status';
import { DeliveriesTable } from './deliveries-table';
import { FirstConnection } from './first-connection';

const DATABASES = { sqlite: 'SQLite', postgresql: 'PostgreSQL' };

function Headline({
  status: { clusters, awaitedClusters, database, channels },
}: {
  status: ApiStatus;
}): ReactNode {
  const team = useTeamFilter();
  const read = clusters.filter((cluster) => cluster.freshness === 'fresh').length;
  const failing = channels.filter((channel) => channel.error !== null).length;
  return (
    <FiguresPanel>
      <Figure label="Clusters being read">
        {read} of {clusters.length + awaitedClusters.length}
      </Figure>
      <Figure label="Channels" note={failing > 0 && <span className="text-critical">{failing} failing</span>}>
        {channels.length}
      </Figure>
      <Figure
        label="Database"
        note={`${DATABASES[database.kind]}, ${database.maxBytes === null ? 'no cap' : `capped at ${formatBytes(database.maxBytes)}`}`}
      >
        {show.bytes(database.sizeBytes)}
      </Figure>
      <Figure label="For scripts">
        <span className="flex gap-3 font-normal text-sm leading-7">
          <a href="/api/v1/openapi.json" className="link">
            OpenAPI
          </a>
          <a href={team ? `/metrics?${new URLSearchParams({ team })}` : '/metrics'} className="link">
            Metrics
          </a>
        </span>
      </Figure>
    </FiguresPanel>
  );
}

export function StatusPage(): ReactNode {
  const resource = useApi('/status', { team: useTeamFilter() });
  return (
    <Page title="Status" range={resource.data?.clusters.length === 0 ? undefined : lastRange('15m')}>
      <Loaded resource={resource} framed>
        {(status) => (
          <>
            {status.clusters.length === 0 && <FirstConnection />}
            <Headline status={status} />
            {status.clusters.length > 0 && status.awaitedClusters.length > 0 && (
              <Notice tone="unknown" icon={Hourglass} title="Not polled yet:">
                {status.awaitedClusters.join(', ')}
              </Notice>
            )}
            {status.clusters.map((cluster) => (
              <ClusterStatus key={cluster.cluster} cluster={cluster} />
            ))}
            <ChannelsTable channels={status.channels} />
            <DeliveriesTable />
          </>
        )}
      </Loaded>
    </Page>
  );
}
