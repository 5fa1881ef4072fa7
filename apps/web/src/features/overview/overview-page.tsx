'use client';

import type { ApiOverview } from '@tideline/api';
import { Maximize } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import { ClusterFilter, useClusterFilter } from '../../shell/cluster-filter';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { useWallMode } from '../../shell/use-wall-mode';
import { Button } from '../../ui/button';
import { Placeholder } from '../../ui/placeholder';
import { RetireDialog } from '../decisions/retire-dialog';
import { FirstConnection } from '../status/first-connection';
import { SubscriptionTable } from '../subscription-list/subscription-table';
import { BlindSpots } from './blind-spots';
import { FilterControls, useFilterQuery } from './filters';
import { NotGuarded } from './not-guarded';
import { OpenItems } from './open-items';
import { VerdictPanel } from './verdict-panel';
import { Wall } from './wall';

function Lists({ overview }: { overview: ApiOverview }): ReactNode {
  const filter = useFilterQuery();
  // Whoever searches or filters wants all that matches in one list.
  const setsAside = overview.noDeadline > 0 && !filter.q && !filter.status && !filter.activity;
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <SubscriptionTable
        name=""
        title="Subscriptions"
        note="Time left is how long until Kafka may delete unread records, if the group stops now."
        filter={{
          ...filter,
          dormant: 'false',
          retired: 'false',
          noDeadline: setsAside ? 'false' : undefined,
        }}
        filters={<FilterControls />}
        pageSize={25}
        empty={
          setsAside ? (
            <Placeholder title="No subscription has a deadline" />
          ) : (
            <Placeholder title="No active subscriptions">
              One appears once a consumer group has committed an offset.
            </Placeholder>
          )
        }
      />
      <NotGuarded overview={overview} />
      {Object.values(overview.dormantCounts).some((count) => count > 0) && (
        <SubscriptionTable
          name="dormant"
          title="Dormant"
          note="Never seen alive, and either losing data at first sight or new since then. They get a message and, by default, no page. Restart or retire them."
          filter={{ ...filter, dormant: 'true', retired: 'false' }}
          actions={<RetireDialog />}
          empty={<Placeholder title="Only on internal topics" />}
        />
      )}
      {setsAside && (
        <SubscriptionTable
          name="unlimited"
          title="No deadline"
          note="No retention limit threatens them, as on compacted topics and Streams' repartition topics. One that stalls moves up to the main list."
          filter={{ ...filter, dormant: 'false', noDeadline: 'true' }}
          pageSize={5}
          empty={<Placeholder title="Only on internal topics" />}
        />
      )}
      {overview.retired > 0 && (
        <SubscriptionTable
          name="retired"
          title="Retired"
          note="Abandoned on purpose, and not alerted on. One returns if its commit moves."
          filter={{ ...filter, retired: 'true' }}
          pageSize={5}
          empty={<Placeholder title="Only on internal topics" />}
        />
      )}
    </div>
  );
}

export function OverviewPage(): ReactNode {
  const cluster = useClusterFilter();
  const resource = useApi('/overview', { cluster, team: useTeamFilter() });
  const [wall, setWall] = useWallMode();
  if (wall) return <Wall resource={resource} onLeave={() => setWall(false)} />;

  const actions = (
    <>
      <ClusterFilter />
      <Button icon={Maximize} className="max-md:hidden" onClick={() => setWall(true)}>
        Wall mode
      </Button>
    </>
  );
  return (
    <Page title="Overview" actions={actions}>
      <Loaded resource={resource} framed>
        {(overview) =>
          overview.verdict === 'no-data' ? (
            <FirstConnection />
          ) : (
            <>
              <VerdictPanel overview={overview} />
              <BlindSpots overview={overview} />
              <div className="grid gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
                <Lists overview={overview} />
                <OpenItems />
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
