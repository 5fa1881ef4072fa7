import { groupBy } from '../math/group-by';
import type { SubscriptionInContext } from '../model/advice';
import type { ClusterAssessment } from '../model/assessment';
import type { TrackedAlert } from './alert';
import { KINDS } from './kinds';
import { isNews } from './kinds/data-lost';
import type { AlertPoll } from './kinds/kind';
import { commitsOf, type Observation, readerKey, subscriptionKey } from './observation';
import type { AlertPolicy } from './settings';

/** Everything that one poll says about alerts; at most one observation for each key. */
export function observeCluster(
  assessment: ClusterAssessment,
  alerts: readonly TrackedAlert[],
  policy: AlertPolicy,
): Observation[] {
  const subscriptions = contextsByKey(assessment);
  const news = assessment.losses.filter((loss) => {
    const subscription = subscriptions.get(subscriptionKey('data', loss))?.subscription;
    return isNews(loss) && !(subscription ?? loss.lastKnown)?.retired;
  });
  const losses = groupBy(news, (loss) => subscriptionKey('data', loss));
  const open = new Map(alerts.map((alert) => [alert.key, alert]));
  const poll: AlertPoll = { assessment, policy, open, subscriptions, losses };
  // A cluster that cannot be read says nothing of what is in it.
  const observations =
    assessment.error === null
      ? [...Object.values(KINDS).flatMap((kind) => kind.observe(poll)), ...observeEndings(poll)]
      : KINDS.blind.observe(poll);
  return observations.filter((observation) => observation !== null);
}

/** For the alerts whose subscription was retired or is gone. */
function observeEndings({ assessment, open, subscriptions, losses }: AlertPoll): (Observation | null)[] {
  const isWhole = listsEverything(assessment);
  const farewells = new Map(
    assessment.notices
      .filter(({ kind }) => kind === 'reader-gone')
      .map((notice) => [readerKey(notice), notice]),
  );
  return Array.from(open.values(), (alert): Observation | null => {
    const { key, kind } = alert;
    if (KINDS[kind].about !== 'subscription' || losses.has(key)) return null;
    const subscription = subscriptions.get(subscriptionKey('data', alert))?.subscription;
    if (subscription?.retired)
      return { key, commits: commitsOf(subscription), state: 'cleared', resolution: 'retired' };
    const farewell = farewells.get(readerKey(alert));
    if (subscription || !(isWhole || farewell)) return null;
    if (kind === 'data-lost') return { key, commits: null, state: 'settled' };
    const ending = farewell && { ending: farewell.message };
    return { key, commits: farewell?.commits ?? null, state: 'cleared', resolution: 'gone', ...ending };
  });
}

/** After a crash the forecast may have forgotten a new subscription, so only a whole reading shows it gone. */
function listsEverything({ problems }: ClusterAssessment): boolean {
  return !problems.some(
    ({ kind, input }) =>
      kind === 'cap' || (kind === 'unreachable' && input !== 'segments' && input !== 'readers'),
  );
}

function contextsByKey(cluster: ClusterAssessment): Map<string, SubscriptionInContext> {
  const topics = new Map(cluster.topics.map((topic) => [topic.topic, topic]));
  const contexts = new Map<string, SubscriptionInContext>();
  for (const subscription of cluster.subscriptions) {
    const topic = topics.get(subscription.topic);
    if (topic) contexts.set(subscriptionKey('data', subscription), { cluster, topic, subscription });
  }
  return contexts;
}
