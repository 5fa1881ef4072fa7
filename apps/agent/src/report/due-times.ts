import type { ReportTimes } from '@tideline/config';
import { SECOND } from '@tideline/core';
import { Cron } from 'croner';

export interface DueTimes {
  /** The one before `latest`. */
  earlier: number;
  /** At or before the time that was asked about. */
  latest: number;
  next: number;
}

/** A time that daylight saving skips falls due as the clocks change, and one that it repeats only the first time. */
export function dueTimesAround({ weekdays, hour, minute, zone }: ReportTimes, now: number): DueTimes {
  const cron = new Cron(`${minute} ${hour} * * ${weekdays.join()}`, { timezone: zone });
  // Croner leaves out the second that it is given.
  const [latest, earlier] = cron.previousRuns(2, new Date(now - (now % SECOND) + SECOND));
  return {
    earlier: Number(earlier ?? 0),
    latest: Number(latest ?? 0),
    next: Number(cron.nextRun(new Date(now))),
  };
}
