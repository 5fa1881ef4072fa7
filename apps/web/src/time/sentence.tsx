import { printable, SECOND, splitAtTimes, type TimeInText } from '@tideline/core';
import { Fragment, type ReactNode } from 'react';
import { useClock } from './clock';
import { Countdown, Time } from './time';

function Deadline({ at, lead, link }: { at: number; lead: string; link: string }): ReactNode {
  const hasPassed = useClock((now) => at - now < SECOND);
  const instant = new Date(at).toISOString();
  const time = <Time at={instant} withZone />;
  if (hasPassed) return <>at any moment (due since {time})</>;
  return (
    <>
      {lead} <Countdown at={instant} />, {link} {time}
    </>
  );
}

function WrittenTime({ at, deadline }: TimeInText): ReactNode {
  return (
    <>
      {deadline && `${deadline.lead} ${deadline.left}, ${deadline.link} `}
      <Time at={new Date(at).toISOString()} withZone />
    </>
  );
}

interface SentenceProps {
  children: string | null;
  /** Its deadlines still hold, so they count down. Without it the text is a record of its own moment. */
  live?: boolean;
  /** Whose name the text holds. */
  about?: { group: string | null };
}

/** A text that Tideline wrote, with its times on the page's clock and in the viewer's zone. */
export function Sentence({ children: text, live = false, about }: SentenceProps): ReactNode {
  return splitAtTimes(text ?? '', [about?.group ?? null]).map((part, index) => {
    const shown = (): ReactNode => {
      if (typeof part === 'string') return printable(part);
      return live && part.deadline ? <Deadline at={part.at} {...part.deadline} /> : <WrittenTime {...part} />;
    };
    // biome-ignore lint/suspicious/noArrayIndexKey: a part is nothing but its place in the text.
    return <Fragment key={index}>{shown()}</Fragment>;
  });
}
