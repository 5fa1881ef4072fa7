import type { ApiExposure } from '@tideline/api';
import type { ReactNode } from 'react';
import { formatWhole } from '../../format/numbers';
import { useClock } from '../../time/clock';
import { Countdown, Time } from '../../time/time';
import { Stack } from '../../ui/stack';
import { isAtRisk, STATUS_LOOKS } from '../../ui/status';
import { TONES } from '../../ui/tone';
import { Muted, NotAvailable, show } from '../../ui/values';

/** A reader that keeps moving pushes its deadline ahead of it, so only these get a running clock. */
export function isCountingDown({ status, activity }: ApiExposure): boolean {
  return isAtRisk(status) || activity === 'stopped' || activity === 'stalled';
}

function useDeletableNow({ earliestLossAt }: ApiExposure): boolean {
  return useClock((now) => earliestLossAt !== null && Date.parse(earliestLossAt) - now < 1000);
}

/** A countdown, a steady figure, or the reason that there is none. */
export function TimeLeft({ exposure }: { exposure: ApiExposure }): ReactNode {
  const { status, earliestLossAt, headroomSeconds, reason } = exposure;
  if (earliestLossAt === null || headroomSeconds === null) {
    return status === 'unknown' || status === 'lost' ? (
      <NotAvailable reason={reason ?? undefined} />
    ) : (
      <Muted>No deadline</Muted>
    );
  }
  if (!isCountingDown(exposure)) return show.seconds(headroomSeconds);
  return (
    <span
      role="timer"
      className={isAtRisk(status) ? `font-semibold ${TONES[STATUS_LOOKS[status].tone].text}` : undefined}
    >
      {exposure.estimated && <span title="Rests on a mean record size">≈ </span>}
      <Countdown at={earliestLossAt} passed="Deletable now" />
    </span>
  );
}

export function TimeLeftCell({ exposure }: { exposure: ApiExposure }): ReactNode {
  const { status, lost, limit, expectedLossAt } = exposure;
  const deletable = useDeletableNow(exposure) && isCountingDown(exposure);
  if (status === 'lost' && lost !== null && lost !== '0') {
    const amount = <span className="font-semibold text-lost">{formatWhole(lost)} lost</span>;
    // The list is sorted by the deadline of what is left, so that must be in sight.
    const next = exposure.earliestLossAt && (
      <span>
        more: <Countdown at={exposure.earliestLossAt} passed="deletable now" />
      </span>
    );
    return <Stack below={next ?? 'unread, and deleted'}>{amount}</Stack>;
  }
  const remark =
    deletable && expectedLossAt !== null ? (
      <span>
        expected by <Time at={expectedLossAt} />
      </span>
    ) : (
      limit
    );
  return (
    <Stack below={remark}>
      <TimeLeft exposure={exposure} />
    </Stack>
  );
}
