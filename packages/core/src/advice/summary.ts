import type { SubscriptionInContext } from '../model/advice';
import type { Activity, SubscriptionAssessment } from '../model/subscription';
import { underOwner } from '../reader/cause/evidence';
import { formatCount } from '../text/count';
import { formatDeadline } from '../text/deadline';
import { formatDuration, formatInstant } from '../text/duration';
import { formatSetting } from '../topic/limit-settings';

const NEARLY_ALL = 0.9;

const DOING: Record<Activity, string> = {
  stopped: 'has stopped',
  stalled: 'is stalled',
  'falling-behind': 'is falling behind',
  rewound: 'was rewound',
  unknown: 'is behind',
  'keeping-up': 'is reading',
  'caught-up': 'is caught up',
};

/** In plain words: what will be lost, when, and why. */
export function summarizeSubscription(context: SubscriptionInContext): string {
  const { status, reason } = context.subscription;
  const sentence = describeOutlook(context);
  return [sentence, (status === 'unknown' ? null : reason) ?? [], whereTheLagIs(context.subscription) ?? []]
    .flat()
    .join(' ');
}

/** For a subscription that has lost data: what goes next. */
export function summarizeRemainder(context: SubscriptionInContext): string {
  const { group, activity, headroomMs, reason } = context.subscription;
  const next = headroomMs === null ? '' : `, and ${threat(context)}`;
  return `${group} ${DOING[activity]}${next}.${reason === null ? '' : ` ${reason}`}`;
}

/** It can be said at the first poll, long before a cause can. */
function whereTheLagIs({ status, cause, lag, partitions }: SubscriptionAssessment): string | null {
  if (!lag || partitions.length < 2 || (status === 'ok' && !cause)) return null;
  const one = partitions.find((each) => Number(each.lag ?? 0n) >= NEARLY_ALL * Number(lag));
  // The reason names a partition without a commit.
  if (!one || one.committed === null || cause?.partitions.includes(one.partition)) return null;
  return `${one.lag === lag ? 'All' : 'Nearly all'} of its lag is on partition ${one.partition}${underOwner(one)}.`;
}

function describeOutlook(context: SubscriptionInContext): string {
  const { subscription } = context;
  const { group, topic, status, activity, headroomMs } = subscription;
  const caveat = subscription.sizeLimitChecked ? '' : ' (size limit not checked)';
  if (status === 'unknown') {
    return `Tideline cannot tell whether ${group} is safe on ${topic}${caveat}. ${subscription.reason ?? ''}`.trim();
  }
  if (status === 'lost') {
    const lost = `${group} ${subscription.lossCertainty === 'possible' ? 'may have' : 'has'} lost ${formatCount(subscription.lost ?? 0n, 'record')} of ${topic} that it had not read`;
    return subscription.lag && headroomMs !== null
      ? `${lost}, and ${threat(context)}${caveat}.`
      : `${lost}${caveat}.`;
  }
  if (headroomMs === null) {
    return `${group} ${DOING[activity]} on ${topic}, and no retention limit threatens its unread records${caveat}.`;
  }
  if (status === 'recovering') {
    const { timeToCatchUpMs } = subscription;
    const done = timeToCatchUpMs === null ? '' : ` and should be done in ${formatDuration(timeToCatchUpMs)}`;
    return `${group} is catching up on ${topic}${done}; if it stops, ${threat(context)}${caveat}.`;
  }
  if (status === 'ok' && activity !== 'stopped' && activity !== 'stalled') {
    const doing = activity === 'unknown' ? 'is within retention' : DOING[activity];
    return `${group} ${doing} on ${topic}, and could stop for ${formatDuration(headroomMs)} before ${limitName(context)} deletes unread records${caveat}.`;
  }
  const ifItStops = activity === 'falling-behind' || activity === 'keeping-up' ? '; if it stops,' : ', and';
  return `${group} ${DOING[activity]} on ${topic}${ifItStops} ${threat(context)}${caveat}.`;
}

function limitName({ topic, subscription }: SubscriptionInContext): string {
  const limit = subscription.limit ?? 'retention.ms';
  const value = limit === 'retention.ms' ? topic.config?.retentionMs : topic.config?.retentionBytes;
  if (limit === 'retention.bytes' && subscription.sizeLimitObserved) return `${limit} (as observed)`;
  return value === undefined ? limit : `${limit} (${formatSetting(limit, value)})`;
}

function threat(context: SubscriptionInContext): string {
  const { lag, headroomMs, earliestLossAt, expectedLossAt, status, estimated } = context.subscription;
  const unread = formatCount(lag ?? 0n, status === 'lost' ? 'remaining record' : 'unread record');
  if (!headroomMs || earliestLossAt === null) {
    const expected = expectedLossAt === null ? '' : `, expected by ${formatInstant(expectedLossAt)}`;
    return `${limitName(context)} can start deleting its ${unread} at any moment (deletable now${expected})`;
  }
  const when = formatDeadline(earliestLossAt, headroomMs, estimated ? 'in about' : 'in');
  return `${limitName(context)} can start deleting its ${unread} ${when}`;
}
