import type { ApiAlert, ApiSubscription } from '@tideline/api';
import type { CauseKind } from '@tideline/core';
import type { ReactNode } from 'react';
import { Sentence } from '../../time/sentence';
import { Time } from '../../time/time';
import { Panel } from '../../ui/panel';

export const CAUSE_KIND_LABELS: Record<CauseKind, string> = {
  'no-members': 'No members',
  'stuck-partition': 'Stuck partition',
  'unassigned-partition': 'Unowned partition',
  'hot-partition': 'Hot partition',
  'task-failed': 'Task failed',
  rebalancing: 'Rebalancing',
  'open-transaction': 'Open transaction',
  'write-burst': 'Writes rose',
  'too-slow': 'Too slow',
  stalled: 'No progress',
};

export interface Explained {
  group: string | null;
  cause: ApiSubscription['cause'];
  /** Set when the cause is not known to hold any longer. */
  lastSeenAt: string | null;
}

export function explanationOf({ group, cause, causeSeenAt, updatedAt, state }: ApiAlert): Explained {
  return { group, cause, lastSeenAt: state !== 'resolved' && causeSeenAt === updatedAt ? null : causeSeenAt };
}

/** For right under a headline. */
export function Why({ cause, lastSeenAt, group }: Explained): ReactNode {
  if (cause === null) return null;
  return (
    <p className="wrap-anywhere mt-1.5 text-sm sm:text-base">
      <strong className="font-semibold">
        Why
        {lastSeenAt && (
          <>
            , as last seen at <Time at={lastSeenAt} withZone />
          </>
        )}
        :
      </strong>{' '}
      <Sentence about={{ group }}>{cause.summary}</Sentence>
    </p>
  );
}

/** Only while the cause holds: the step for one that has passed could do harm. */
export function NextStep({ cause, lastSeenAt, group }: Explained): ReactNode {
  if (cause === null || lastSeenAt !== null) return null;
  return (
    <Panel title="What to do">
      <p className="wrap-anywhere">
        <Sentence about={{ group }}>{cause.nextStep}</Sentence>
      </p>
    </Panel>
  );
}
