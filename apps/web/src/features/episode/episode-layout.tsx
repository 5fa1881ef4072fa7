import type { ReactNode } from 'react';
import { classes } from '../../ui/classes';
import { TONES, type Tone } from '../../ui/tone';

export function EpisodeSentence({
  tone,
  why,
  children,
}: {
  tone: Tone;
  why?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      className={classes(
        'wrap-anywhere rounded-lg border px-4 py-3.5 text-base sm:px-5 sm:text-lg sm:leading-snug',
        tone === 'neutral' ? 'bg-surface' : TONES[tone].wash,
      )}
    >
      <p>{children}</p>
      {why}
    </div>
  );
}

/** What to do, and the facts, come first on a phone and stand at the side on a wide screen. */
export function EpisodeLayout({ aside, children }: { aside: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_25rem]">
      <div className="flex flex-col gap-4 lg:col-start-2">{aside}</div>
      <div className="flex flex-col gap-4 lg:col-start-1 lg:row-start-1">{children}</div>
    </div>
  );
}
