import type { ApiAlert } from '@tideline/api';
import { isNotice, printable } from '@tideline/core';
import type { ReactNode } from 'react';
import { EpisodeSentence } from '../episode/episode-layout';
import { stateTone } from './labels';

/** Once an alert has ended, its summary is out of date, so how it ended comes first. */
export function AlertLead({ alert }: { alert: ApiAlert }): ReactNode {
  const { state, severity, summary, ending } = alert;
  if (ending === null || isNotice(alert))
    return <EpisodeSentence tone={state === 'resolved' ? 'neutral' : severity}>{summary}</EpisodeSentence>;
  return (
    <div className="flex flex-col gap-2">
      <EpisodeSentence tone={stateTone(alert)}>{ending}</EpisodeSentence>
      <p className="wrap-anywhere px-4 sm:px-5">
        <span className="text-muted">Before it ended:</span> {printable(summary)}
      </p>
    </div>
  );
}
