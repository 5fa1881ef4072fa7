import type { Limit } from '@tideline/core';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import { PageLink } from '../../shell/links';
import type { SubscriptionNames } from '../../shell/names';
import { currentTime } from '../../time/clock';
import { episodeRange, type RangeText } from '../../time/range';
import { useRange } from '../../time/use-range';
import { buttonClasses } from '../../ui/button';
import { LimitChart } from '../subscription/limit-chart';

export function rangeAround(openedAt: string, closedAt: string | null): RangeText {
  return episodeRange(Date.parse(openedAt), closedAt === null ? null : Date.parse(closedAt), currentTime());
}

/** The approach to the limit around an alert or a loss, and the way to the subscription's page. */
export function EpisodeHistory({
  names,
  limit,
}: {
  names: SubscriptionNames;
  limit: Limit | null;
}): ReactNode {
  const query = { ...names, ...useRange().range };
  const link = (
    <PageLink path="/subscription" params={query} className={buttonClasses()}>
      Open the subscription
    </PageLink>
  );
  return (
    <Loaded resource={useApi('/subscription/series', query)} framed>
      {(history) => <LimitChart limit={limit ?? 'retention.ms'} history={history} actions={link} />}
    </Loaded>
  );
}
