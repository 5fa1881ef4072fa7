import { formatCount } from '@tideline/core';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { type Resource, useApi } from '../../client/use-api';
import { useClusterFilter } from '../../shell/cluster-filter';
import { PageLink } from '../../shell/links';
import { SubscriptionName } from '../../shell/names';
import { useTeamFilter } from '../../shell/team-filter';
import { Ago, Time } from '../../time/time';
import { Panel } from '../../ui/panel';
import { Stack } from '../../ui/stack';
import { AlertSubject, kindLabel, SeverityBadge, stateSince } from '../alerts/labels';
import { MatchText } from '../decisions/match';

const MOST_SHOWN = 5;

interface ShortListProps<Data, Item> {
  title: string;
  path: string;
  resource: Resource<Data>;
  items(data: Data): Item[];
  children(item: Item): ReactNode;
}

function ShortList<Data, Item extends { id: string }>({
  title,
  path,
  resource,
  items,
  children,
}: ShortListProps<Data, Item>): ReactNode {
  const all = (
    <PageLink path={path} className="link py-1 text-xs" aria-label={`All: ${title}`}>
      All
    </PageLink>
  );
  return (
    <Panel title={title} actions={all} flush>
      <Loaded resource={resource}>
        {(data) => (
          <ul>
            {items(data)
              .slice(0, MOST_SHOWN)
              .map((item) => (
                <li key={item.id} className="border-t px-4 py-2">
                  {children(item)}
                </li>
              ))}
            {items(data).length === 0 && <li className="px-4 pb-3 text-muted">None</li>}
            {items(data).length > MOST_SHOWN && (
              <li className="border-t px-4 py-2 text-muted text-xs">And more</li>
            )}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

export function OpenItems(): ReactNode {
  const query = { cluster: useClusterFilter(), team: useTeamFilter(), limit: MOST_SHOWN + 1 };
  const alerts = useApi('/alerts', { ...query, state: 'firing', sort: 'urgency' });
  const losses = useApi('/loss-incidents', { ...query, state: 'open' });
  const silences = useApi('/silences', { team: query.team, limit: query.limit });
  return (
    <div className="grid content-start items-start gap-4 md:grid-cols-3 xl:grid-cols-1">
      <ShortList title="Open alerts" path="/alerts" resource={alerts} items={(data) => data.alerts}>
        {(alert) => (
          <div className="flex items-start justify-between gap-2">
            <div className="min-w-0">
              <Stack
                below={
                  <>
                    <span>{kindLabel(alert.kind)}</span>
                    {alert.acknowledgement ? <span>acknowledged</span> : <Ago at={stateSince(alert)} />}
                  </>
                }
              >
                <PageLink path="/alerts" params={{ id: alert.id }} className="row-link">
                  <AlertSubject alert={alert} />
                </PageLink>
              </Stack>
            </div>
            <SeverityBadge severity={alert.severity} />
          </div>
        )}
      </ShortList>
      <ShortList title="Open losses" path="/losses" resource={losses} items={(data) => data.incidents}>
        {(loss) => (
          <Stack
            below={
              <>
                <span className="text-lost">
                  {formatCount(loss.lost, 'offset')}
                  {loss.certainty === 'possible' && ', possibly'}
                </span>
                <Ago at={loss.openedAt} />
              </>
            }
          >
            <PageLink path="/losses" params={{ id: loss.id }} className="row-link">
              <SubscriptionName {...loss} />
            </PageLink>
          </Stack>
        )}
      </ShortList>
      <ShortList title="Silences" path="/alerts" resource={silences} items={(data) => data.silences}>
        {(silence) => (
          <Stack
            below={
              <>
                <span className="wrap-anywhere">{silence.reason}</span>
                <span>
                  {silence.state === 'scheduled' ? 'from' : 'until'}{' '}
                  <Time at={silence.state === 'scheduled' ? silence.startsAt : silence.endsAt} />
                </span>
              </>
            }
          >
            <MatchText match={silence.match} />
          </Stack>
        )}
      </ShortList>
    </div>
  );
}
