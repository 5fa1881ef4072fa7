import {
  type ClusterSummary,
  type SubscriptionAssessment,
  summarizeSubscription,
  type TopicAssessment,
} from '@tideline/core';
import { allPages, type Store } from '@tideline/store';
import type { Poll, Sighting, Trace } from './trace';

type Report = ClusterSummary & { topics: TopicAssessment[]; subscriptions: SubscriptionAssessment[] };

/** Puts what Tideline said in a poll beside the truth at that time. */
export function withVerdicts(truth: Poll, report: Report): Poll {
  const verdictOf = ({ group, topic: name }: Sighting): Sighting['verdict'] => {
    const subscription = report.subscriptions.find((one) => one.group === group && one.topic === name);
    const topic = report.topics.find((one) => one.topic === name);
    if (!subscription || !topic) return null;
    return {
      status: subscription.status,
      sentence: summarizeSubscription({ cluster: report, topic, subscription }),
    };
  };
  return {
    ...truth,
    sightings: truth.sightings.map((sighting) => ({ ...sighting, verdict: verdictOf(sighting) })),
    caveats: report.problems.map(({ message }) => message),
  };
}

export async function readRecords(store: Store): Promise<Pick<Trace, 'lossRecords' | 'alerts'>> {
  return {
    lossRecords: await allPages((page) => store.losses.incidents(page)),
    alerts: await allPages((page) => store.alerts.list(page)),
  };
}
