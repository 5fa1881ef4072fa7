import type { ApiOverview } from '@tideline/api';
import { formatCount, UNOWNED } from '@tideline/core';
import { Minimize } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Loaded } from '../../client/loaded';
import { type Resource, useApi } from '../../client/use-api';
import { formatWhole } from '../../format/numbers';
import { useClusterFilter } from '../../shell/cluster-filter';
import { Logo } from '../../shell/logo';
import { Name } from '../../shell/names';
import { RefreshControl } from '../../shell/refresh-control';
import { useTeamFilter } from '../../shell/team-filter';
import { Table } from '../../table/table';
import { Button } from '../../ui/button';
import { Placeholder } from '../../ui/placeholder';
import { SUBSCRIPTION_COLUMNS, subscriptionKey } from '../subscription-list/columns';
import { BlindSpots } from './blind-spots';
import { notGuardedIn } from './not-guarded';
import { VerdictPanel } from './verdict-panel';

/** As many as fit a 16:9 screen under the verdict. */
const ROWS = 8;

function Summary({ overview }: { overview: ApiOverview }): ReactNode {
  const subscriptions = useApi('/subscriptions', {
    // The wall has no controls that would show a search or a filter, so it speaks for all that the verdict does.
    cluster: useClusterFilter(),
    team: useTeamFilter(),
    retired: 'false',
    noDeadline: 'false',
    limit: ROWS,
  });
  const unguarded = notGuardedIn(overview).length;
  const more = (subscriptions.data?.total ?? 0) - ROWS;
  return (
    <>
      <VerdictPanel overview={overview} filters={false} />
      <BlindSpots overview={overview} />
      <div className="rounded-lg border bg-surface pt-2">
        <Loaded resource={subscriptions}>
          {(data) => (
            <Table
              label="Subscriptions"
              columns={SUBSCRIPTION_COLUMNS}
              rows={data.subscriptions}
              rowKey={subscriptionKey}
              empty={<Placeholder title="No subscription has a deadline" />}
            />
          )}
        </Loaded>
      </div>
      <p className="text-[0.857em] text-muted">
        {formatCount(overview.openAlerts, 'open alert')} ·{' '}
        {formatCount(overview.openLosses, 'open loss', 'open losses')} ·{' '}
        {formatCount(overview.activeSilences, 'silence')}
        {unguarded > 0 && ` · readers not guarded on ${formatCount(unguarded, 'topic')}`}
        {overview.noDeadline > 0 && ` · ${formatWhole(overview.noDeadline)} with no deadline`}
        {more > 0 && ` · ${formatWhole(more)} more not shown`}
      </p>
    </>
  );
}

/** The overview for a screen across the room: the type grows with the screen, and nothing needs a hand. */
export function Wall({ resource, onLeave }: { resource: Resource<ApiOverview>; onLeave(): void }): ReactNode {
  const cluster = useClusterFilter();
  const team = useTeamFilter();
  useEffect(() => {
    const leaveOnEscape = (event: KeyboardEvent): void => {
      if (event.key === 'Escape') onLeave();
    };
    addEventListener('keydown', leaveOnEscape);
    return () => removeEventListener('keydown', leaveOnEscape);
  }, [onLeave]);

  return (
    <div className="flex flex-col gap-3 text-[max(0.875rem,1.25vw)] leading-[1.4]">
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-auto flex items-center gap-3">
          <Logo />
          {team !== undefined && (
            <span>{team === UNOWNED ? 'Only what no team owns' : `Only team ${team}`}</span>
          )}
          {cluster !== undefined && (
            <span>
              Only cluster <Name>{cluster}</Name>
            </span>
          )}
        </h1>
        <RefreshControl />
        <Button icon={Minimize} onClick={onLeave}>
          Leave wall mode
        </Button>
      </div>
      <Loaded resource={resource} framed>
        {(overview) => <Summary overview={overview} />}
      </Loaded>
    </div>
  );
}
