import type { ApiCoverage } from '@tideline/api';
import { formatCount, type Matcher } from '@tideline/core';
import { type ReactNode, useState } from 'react';
import { apiUrl, get, type Query } from '../../client/request';
import { type Snapshot, useSnapshot } from '../../client/use-snapshot';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { SubscriptionName } from '../../shell/names';
import { kindLabel } from '../alerts/labels';
import { listHint, MatchText, type Patterns } from './match';

type Terms = Omit<Query<'/coverage'>, keyof Patterns>;
type Alerts = ApiCoverage['alerts'];

export interface Coverage extends Snapshot<ApiCoverage | null> {
  match: Matcher;
  /** Refuses, once, a decision that would do what the form has not shown. */
  confirm(): Promise<void>;
}

function isEmpty({ subscriptionCount, alerts }: ApiCoverage): boolean {
  return subscriptionCount === 0 && alerts.length === 0;
}

function describeNews(seen: Alerts, now: Alerts): string | null {
  const revisions = new Map(seen.map(({ id, revision }) => [id, revision]));
  const news = now.filter(({ id, revision }) => revisions.get(id) !== revision);
  const [worst] = news;
  if (!worst) return null;
  const subject = [worst.group, worst.topic].filter(Boolean).join(' on ') || worst.cluster;
  const others = news.length > 1 ? `, and ${formatCount(news.length - 1, 'other alert')}` : '';
  return `This form is out of date. New or worse since you opened it: “${kindLabel(worst.kind)}” for ${subject}${others}. Submit again to cover that too.`;
}

/** What a silence or a retirement covers, as its patterns are typed. */
export function useCoverage(match: Matcher, terms: Terms = {}): Coverage {
  const patterns = Object.entries(match).map(([part, one]) => [
    part,
    Array.isArray(one) ? JSON.stringify(one) : one,
  ]);
  const query: Query<'/coverage'> = { ...Object.fromEntries(patterns), ...terms };
  const snapshot = useSnapshot(apiUrl('/coverage', query), async () =>
    Object.keys(match).length > 0 ? get('/coverage', query) : null,
  );
  const shown = snapshot.isCurrent ? snapshot.data : null;
  // Another end time covers the same alerts, so it must not pass for having seen them again.
  const scope = apiUrl('/coverage', { ...query, endsAt: undefined });
  const [seen, setSeen] = useState<{ scope: string; alerts: Alerts; toldEmpty: boolean } | null>(null);
  if (shown && seen?.scope !== scope) setSeen({ scope, alerts: shown.alerts, toldEmpty: false });

  async function confirm(): Promise<void> {
    const fresh = await snapshot.retake();
    if (!fresh) throw new Error('Fill in at least one pattern.');
    const before = seen?.scope === scope ? seen : null;
    setSeen({ scope, alerts: fresh.alerts, toldEmpty: isEmpty(fresh) });
    const news = before && describeNews(before.alerts, fresh.alerts);
    if (news) throw new Error(news);
    const warned = new Set(shown?.alerts.flatMap(({ id, breaks }) => (breaks ? id : [])));
    if (fresh.alerts.some(({ id, breaks }) => breaks && !warned.has(id)))
      throw new Error('This silence would break, as the warning above says. Submit again to go ahead.');
    if (isEmpty(fresh) && !before?.toldEmpty)
      throw new Error('Nothing matches. Submit again if it is meant for readers that will appear later.');
  }

  return { ...snapshot, match, confirm };
}

function describe({ data, failure, match }: Coverage): string {
  if (failure) return `What this covers could not be read. ${failure.message}`;
  if (data === undefined) return 'Looking for what matches…';
  if (data === null) return 'Fill in at least one pattern.';
  if (isEmpty(data)) return `Nothing matches.${listHint(match)}`;
  return `This covers ${formatCount(data.subscriptionCount, 'subscription')} and ${formatCount(data.alerts.length, 'firing alert')}.`;
}

/** `withMatch` is for a form that has no fields for the patterns. */
export function CoveragePreview({
  coverage,
  withMatch,
}: {
  coverage: Coverage;
  withMatch: boolean;
}): ReactNode {
  const { subscriptions = [], subscriptionCount = 0 } = coverage.data ?? {};
  return (
    <div aria-busy={!coverage.isCurrent} className="flex flex-col gap-1 rounded-md bg-sunken px-3 py-2">
      {withMatch && <MatchText match={coverage.match} />}
      <p role="status" className="font-medium">
        {describe(coverage)}
      </p>
      <ul className="empty:hidden">
        {subscriptions.map(({ cluster, group, topic }) => (
          <li key={JSON.stringify([cluster, group, topic])}>
            <SubscriptionName group={group} topic={topic} />{' '}
            <span className="text-muted text-xs">
              <ClusterIfSeveral cluster={cluster} />
            </span>
          </li>
        ))}
        {subscriptionCount > subscriptions.length && (
          <li className="text-muted">
            And {(subscriptionCount - subscriptions.length).toLocaleString('en-US')} more
          </li>
        )}
      </ul>
    </div>
  );
}
