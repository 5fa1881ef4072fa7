import { groupBy } from '../../math/group-by';
import type { SubscriptionInContext } from '../../model/advice';
import type { ClusterAssessment, ReaderNotice } from '../../model/assessment';
import { isNotice, type TrackedAlert } from '../alert';
import { decidePaging } from '../paging';
import type { AlertPolicy } from '../settings';
import { BLIND_KEY, observeBlindness } from './blind';
import { observeCommitExpiry } from './commit-expiry';
import { isNews, observeAftermath, observeLoss } from './loss';
import { commitsOf, NO_DETAILS, type Observation, subscriptionKey } from './observation';
import { observeRisk, readRisk } from './risk';
import { observeVolumes } from './volume';

type OpenAlerts = ReadonlyMap<string, TrackedAlert>;

/** Everything that one poll says about alerts; at most one observation for each key. */
export function observeCluster(
  assessment: ClusterAssessment,
  alerts: readonly TrackedAlert[],
  policy: AlertPolicy,
): Observation[] {
  const open = new Map(alerts.map((alert) => [alert.key, alert]));
  const blindness = observeBlindness(assessment, open.get(BLIND_KEY), policy.settings) ?? [];
  if (assessment.error !== null) return [blindness].flat();
  return [
    blindness,
    observeVolumes(assessment, open, policy),
    observeSubscriptions(assessment, open, policy),
  ].flat();
}

function observeSubscriptions(
  assessment: ClusterAssessment,
  open: OpenAlerts,
  policy: AlertPolicy,
): Observation[] {
  const contexts = contextsByKey(assessment);
  const losses = groupBy(assessment.losses.filter(isNews), (incident) => subscriptionKey('data', incident));
  const observations: (Observation | null)[] = [];

  for (const [key, incidents] of losses) {
    const context = contexts.get(key);
    if (context?.subscription.retired ?? incidents[0].lastKnown?.retired) losses.delete(key);
    else
      observations.push(
        observeLoss(incidents, context ? readRisk(context, policy) : null, open.get(key), policy),
      );
  }
  for (const [key, context] of contexts) {
    const { subscription } = context;
    observations.push(
      observeCommitExpiry(context, open.get(subscriptionKey('commits', subscription)), policy),
    );
    if (losses.has(key) || subscription.retired) continue;
    const alert = open.get(key);
    const reading = readRisk(context, policy);
    observations.push(
      alert?.kind === 'data-lost'
        ? observeAftermath(reading, alert, policy)
        : observeRisk(reading, alert, policy),
    );
  }

  const notices = new Set(assessment.notices);
  const farewells = new Map(
    assessment.notices.flatMap((notice) =>
      notice.kind === 'reader-gone' ? [[`${notice.topic} ${notice.group}`, notice] as const] : [],
    ),
  );
  const isWhole = listsEverything(assessment);
  for (const { key, group, topic, kind, notices: told } of open.values()) {
    if (group === null || topic === null || losses.has(key) || isNotice({ kind })) continue;
    const subscription = contexts.get(subscriptionKey('data', { group, topic }))?.subscription;
    const farewell = farewells.get(`${topic} ${group}`);
    if (subscription?.retired) {
      observations.push({ key, commits: commitsOf(subscription), state: 'cleared', resolution: 'retired' });
    } else if (subscription || !(isWhole || farewell)) {
    } else if (kind === 'data-lost') {
      observations.push({ key, commits: null, state: 'settled' });
    } else {
      // Those who heard of the alert get the news with its end, and need no second message.
      observations.push({
        key,
        commits: farewell?.commits ?? null,
        ...GONE,
        ...(farewell && { ending: farewell.message }),
      });
      if (farewell && told.length > 0) notices.delete(farewell);
    }
  }
  for (const notice of notices) observations.push(observeNotice(assessment.cluster, notice));
  return observations.filter((observation) => observation !== null);
}

function observeNotice(cluster: string, { kind, group, topic, message, commits }: ReaderNotice): Observation {
  return {
    key: `${kind} ${topic} ${group}`,
    commits,
    state: 'active',
    subject: { cluster, group, topic, volume: null },
    paging: decidePaging({ kind }),
    severity: 'warning',
    ripe: () => true,
    details: { ...NO_DETAILS, summary: message },
  };
}

const GONE = { state: 'cleared', resolution: 'gone' } as const;

/** After a crash the forecast may have forgotten a new subscription, so only a whole reading shows it gone. */
function listsEverything({ problems }: ClusterAssessment): boolean {
  return !problems.some(
    ({ kind, input }) => kind === 'cap' || (kind === 'unreachable' && input !== 'segments'),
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
