import type { ApiExposure, ApiSubscriptionDetail } from '@tideline/api';
import { formatBytes, formatCount, printable, SECOND } from '@tideline/core';
import type { ReactNode } from 'react';
import { formatSeconds } from '../../format/numbers';
import { useClock } from '../../time/clock';
import { Countdown, Time } from '../../time/time';
import { classes } from '../../ui/classes';
import { Figure, Figures } from '../../ui/facts';
import { Meter } from '../../ui/meter';
import { isAtRisk, STATUS_LOOKS } from '../../ui/status';
import { TONES } from '../../ui/tone';
import { Muted, NotAvailable, show } from '../../ui/values';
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

function Pace({ exposure, sampledAt }: { exposure: ApiExposure; sampledAt: string }): ReactNode {
  const { timeToLossSeconds, timeToCatchUpSeconds, activity, status } = exposure;
  const lossText = useClock((now) => {
    const leftSeconds = Math.trunc((timeToLossSeconds ?? 0) - (now - Date.parse(sampledAt)) / SECOND);
    return leftSeconds > 0 ? `Loss in ${unbroken(leftSeconds)}` : 'Loss is due';
  });
  if (timeToLossSeconds !== null) return lossText;
  if (activity === 'caught-up') return 'Caught up';
  if (timeToCatchUpSeconds) return `Caught up in ${unbroken(timeToCatchUpSeconds)}`;
  return activity === 'unknown' || status === 'unknown' ? <NotAvailable /> : <Muted>No loss ahead</Muted>;
}

/** The sentence that says it all, and the figures behind it. */
export function Summary({
  detail: { summary, subscription, cluster },
  stale,
}: {
  detail: ApiSubscriptionDetail;
  stale: boolean;
}): ReactNode {
  const { status, lost, unreadBytes, windowSeconds, limit } = subscription;
  const tone = stale ? 'unknown' : STATUS_LOOKS[status].tone;
  return (
    <section aria-label="Summary" className="overflow-hidden rounded-lg border bg-surface">
      <p
        className={classes(
          'wrap-anywhere border-b px-4 py-3.5 text-base sm:px-5 sm:text-lg sm:leading-snug',
          (stale || isAtRisk(status) || status === 'unknown') && TONES[tone].wash,
        )}
      >
        {printable(summary)}
      </p>
      <div className="p-4 sm:px-5">
        <Figures>
          {lost !== null && lost !== '0' && (
            <Figure label="Lost" note="unread offsets, deleted">
              <span className="font-semibold text-lost">{show.count(lost)}</span>
            </Figure>
          )}
          <TimeFigures exposure={subscription} />
          <Figure label="At the present pace">
            <Pace exposure={subscription} sampledAt={cluster.sampledAt} />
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
