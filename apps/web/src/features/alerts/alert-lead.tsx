import type { ApiAlert } from '@tideline/api';
import { isNotice } from '@tideline/core';
import type { ReactNode } from 'react';
import { Sentence } from '../../time/sentence';
import { Time } from '../../time/time';
import { explanationOf, Why } from '../cause/cause';
import { EpisodeSentence } from '../episode/episode-layout';
import { stateTone } from './labels';

/** A summary with a deadline foretells something, which is no longer true of an alert that has ended. */
function BeforeItEnded({ alert }: { alert: ApiAlert }): ReactNode {
  const { summary, deadlineAt, resolvedAt } = alert;
  return (
    <p className="wrap-anywhere px-4 sm:px-5">
      <span className="text-muted">
        Before it ended
        {resolvedAt && (
          <>
            , at <Time at={resolvedAt} withZone />
          </>
        )}
        :
      </span>{' '}
      {deadlineAt === null ? (
        <Sentence about={alert}>{summary}</Sentence>
      ) : (
        <>
          its last deadline was <Time at={deadlineAt} withZone />.
        </>
      )}
    </p>
  );
}

/** Once an alert has ended, its summary is out of date, so how it ended comes first. */
export function AlertLead({ alert }: { alert: ApiAlert }): ReactNode {
  const { state, severity, summary, ending } = alert;
  const why = <Why {...explanationOf(alert)} />;
  if (ending === null || isNotice(alert)) {
    const isOpen = state !== 'resolved';
    return (
      <EpisodeSentence tone={isOpen ? severity : 'neutral'} why={why}>
        <Sentence live={isOpen} about={alert}>
          {summary}
        </Sentence>
      </EpisodeSentence>
    );
  }
  return (
    <div className="flex flex-col gap-2">
      <EpisodeSentence tone={stateTone(alert)} why={why}>
        <Sentence about={alert}>{ending}</Sentence>
      </EpisodeSentence>
      <BeforeItEnded alert={alert} />
    </div>
  );
}
