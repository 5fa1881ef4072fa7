import type { ApiExposure, ApiSubscriptionDetail } from '@tideline/api';
import { formatBytes, formatCount, SECOND } from '@tideline/core';
import type { ReactNode } from 'react';
import { formatSeconds } from '../../format/numbers';
import { useClock } from '../../time/clock';
import { Sentence } from '../../time/sentence';
import { Ago, Countdown, Time } from '../../time/time';
import { classes } from '../../ui/classes';
import { Figure, Figures } from '../../ui/facts';
import { Meter } from '../../ui/meter';
import { isAtRisk } from '../../ui/status';
import { TONES } from '../../ui/tone';
import { Muted, NotAvailable, show } from '../../ui/values';
import { isStalledEarly, toneOf } from '../subscription-list/subscription-badge';
import { isCountingDown, TimeLeft } from '../subscription-list/time-left';

function TimeFigures({ exposure }: { exposure: ApiExposure }): ReactNode {
  const { earliestLossAt, expectedLossAt, status } = exposure;
  const counting = isCountingDown(exposure);
  const deadline = counting && earliestLossAt && (
    <>
      {status === 'lost' ? 'next deadline' : 'deadline'} <Time at={earliestLossAt} withZone />
    </>
  );
  return (
    <>
      <Figure label="Time left" note={deadline || (earliestLossAt && 'if the group stops now')}>
        <TimeLeft exposure={exposure} />
      </Figure>
      {counting && (
        <Figure label="Expected loss" note={expectedLossAt && <Time at={expectedLossAt} withZone />}>
          {expectedLossAt ? <Countdown at={expectedLossAt} passed="Any moment" /> : <NotAvailable />}
        </Figure>
      )}
    </>
  );
}

/** A narrow column breaks the line before a duration, not inside it. */
function unbroken(seconds: number): string {
  return formatSeconds(seconds).replace(' ', '\u00a0');
}

function LossAhead({ at }: { at: string }): ReactNode {
  const isDue = useClock((now) => Date.parse(at) - now < SECOND);
  return isDue ? (
    'Loss is due'
  ) : (
    <>
      Loss in <Countdown at={at} />
    </>
  );
}

function Pace({ exposure, lossAt }: { exposure: ApiExposure; lossAt: string | null }): ReactNode {
  const { timeToCatchUpSeconds, activity, status } = exposure;
  if (lossAt !== null) return <LossAhead at={lossAt} />;
  if (activity === 'caught-up') return 'Caught up';
  if (timeToCatchUpSeconds) return `Caught up in ${unbroken(timeToCatchUpSeconds)}`;
  return activity === 'unknown' || status === 'unknown' ? <NotAvailable /> : <Muted>No loss ahead</Muted>;
}

/** The sentence that says it all, and the figures behind it. */
export function Summary({
  detail: { summary, subscription, lossAtPaceAt },
  stale,
  why,
}: {
  detail: ApiSubscriptionDetail;
  stale: boolean;
  why: ReactNode;
}): ReactNode {
  const { status, lost, unreadBytes, windowSeconds, limit } = subscription;
  const tone = stale ? 'unknown' : toneOf(subscription);
  return (
    <section aria-label="Summary" className="overflow-hidden rounded-lg border bg-surface">
      <div
        className={classes(
          'wrap-anywhere border-b px-4 py-3.5 text-base sm:px-5 sm:text-lg sm:leading-snug',
          (stale || isAtRisk(status) || status === 'unknown' || isStalledEarly(subscription)) &&
            TONES[tone].wash,
        )}
      >
        <p>
          <Sentence live={isCountingDown(subscription) || stale} about={subscription}>
            {summary}
          </Sentence>
        </p>
        {why}
      </div>
      <div className="p-4 sm:px-5">
        <Figures>
          {lost !== null && lost !== '0' && (
            <Figure label="Lost" note="unread offsets, deleted">
              <span className="font-semibold text-lost">{show.count(lost)}</span>
            </Figure>
          )}
          <TimeFigures exposure={subscription} />
          {isStalledEarly(subscription) && subscription.stalledSince && (
            <Figure label="Stalled since" note={<Time at={subscription.stalledSince} withZone />}>
              <Ago at={subscription.stalledSince} />
            </Figure>
          )}
          <Figure label="At the present pace">
            <Pace exposure={subscription} lossAt={lossAtPaceAt} />
          </Figure>
          <Figure
            label="Retention used"
            note={
              limit &&
              `limited by ${limit}${limit === 'retention.bytes' && subscription.sizeLimitObserved ? ', as observed' : ''}`
            }
          >
            <span className="block max-w-44">
              <Meter share={subscription.retentionUsed} tone={tone} />
            </span>
          </Figure>
          <Figure
            label="Lag age"
            note={
              limit === 'retention.ms' &&
              windowSeconds !== null &&
              `in a window of ${formatSeconds(windowSeconds)}`
            }
          >
            {show.seconds(subscription.lagSeconds)}
          </Figure>
          <Figure
            label="Lag"
            note={`${unreadBytes === null ? '' : `${formatBytes(unreadBytes)} `}in ${formatCount(subscription.partitionsCovered, 'partition')}`}
          >
            {show.count(subscription.lag)}
          </Figure>
        </Figures>
      </div>
    </section>
  );
}
