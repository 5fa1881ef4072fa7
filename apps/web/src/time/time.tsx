import { formatDuration } from '@tideline/core';
import type { ReactNode } from 'react';
import { useClock } from './clock';
import { useZone } from './use-zone';
import { exactTime, shortTime, zoneName } from './zone';

interface TimeProps {
  /** RFC 3339. */
  at: string;
}

export function Time({ at, withZone = false }: TimeProps & { withZone?: boolean }): ReactNode {
  const zone = useZone();
  const ms = Date.parse(at);
  // A page that stays open past midnight must give yesterday's times their date.
  const text = useClock((now) => shortTime(ms, now, zone));
  return (
    <time dateTime={at} title={exactTime(ms, zone)} className="whitespace-nowrap">
      {text}
      {withZone && ` ${zoneName(ms, zone)}`}
    </time>
  );
}

function LiveTime({ at, describe }: TimeProps & { describe(secondsAhead: number): string }): ReactNode {
  const zone = useZone();
  const ms = Date.parse(at);
  // In whole seconds, as a sentence gives the same instant, so that the two never differ by one.
  const text = useClock((now) => describe(Math.floor(ms / 1000) - now / 1000));
  return (
    <time dateTime={at} title={exactTime(ms, zone)} className="whitespace-nowrap">
      {text}
    </time>
  );
}

export function Ago({ at }: TimeProps): ReactNode {
  return <LiveTime at={at} describe={(ahead) => `${formatDuration(Math.max(0, -ahead) * 1000)} ago`} />;
}

/** Counts down between polls. */
export function Countdown({ at, passed = 'Now' }: TimeProps & { passed?: string }): ReactNode {
  return <LiveTime at={at} describe={(ahead) => (ahead > 0 ? formatDuration(ahead * 1000) : passed)} />;
}
