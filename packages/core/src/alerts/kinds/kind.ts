import type { SubscriptionInContext } from '../../model/advice';
import type { ClusterAssessment } from '../../model/assessment';
import type { ReportedLoss } from '../../model/loss';
import type { Alert, TrackedAlert } from '../alert';
import type { Observation } from '../observation';
import type { AlertPolicy } from '../settings';

/** All that is particular to one kind of alert. */
export interface Kind {
  /** Its name on pages. */
  label: string;
  /** An alert about a subscription ends when that is retired or gone. A notice is sent once, and ends when it is delivered. */
  about: 'subscription' | 'notice' | 'cluster';
  /** Nothing for a condition that is fine and has no open alert. */
  observe(poll: AlertPoll): (Observation | null)[];
  /** The words of a title: `WORD: SUBJECT OUTLOOK`. The word is by default its severity or its resolution. */
  word?(alert: Alert): string | null;
  subject(alert: Alert): string;
  /** Takes its deadline as text, if it has one. */
  outlook?(deadline: string | null): string | null;
  /** What messages call its deadline. */
  deadlineLabel?: string;
  /** What is said when it ends as recovered. */
  recovery?: string;
}

/** One poll, as the kinds see it. */
export interface AlertPoll {
  assessment: ClusterAssessment;
  policy: AlertPolicy;
  /** By key. */
  open: ReadonlyMap<string, TrackedAlert>;
  /** By the key of the alert for their data, as are the losses. */
  subscriptions: ReadonlyMap<string, SubscriptionInContext>;
  /** Those that opened or grew, of subscriptions that are not retired. */
  losses: ReadonlyMap<string, [ReportedLoss, ...ReportedLoss[]]>;
}
