import type { ApiAlert } from '@tideline/api';
import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageLink } from '../../shell/links';
import { Time } from '../../time/time';
import { Notice } from '../../ui/notice';
import { AcknowledgeDialog } from '../decisions/acknowledge-dialog';
import { kindLabel } from './labels';

export function OpenAlertNotice({ alert }: { alert: ApiAlert }): ReactNode {
  const { kind, state, changedKindAt, firedAt, activeAt, acknowledgement, runbookUrl, quietExplanation } =
    alert;
  return (
    <Notice
      tone="neutral"
      icon={Bell}
      title={`${kindLabel(kind)}: alert ${state}`}
      action={<AcknowledgeDialog alert={alert} />}
    >
      since <Time at={changedKindAt ?? firedAt ?? activeAt} withZone />.{' '}
      {acknowledgement && `Acknowledged by ${acknowledgement.author}. `}
      {!acknowledgement && quietExplanation && `It does not page now. ${quietExplanation} `}
      <PageLink path="/alerts" params={{ id: alert.id }} className="link">
        Timeline, and who was told
      </PageLink>
      {runbookUrl && (
        <>
          {' '}
          ·{' '}
          <a href={runbookUrl} target="_blank" rel="noreferrer" className="link">
            Runbook
          </a>
        </>
      )}
    </Notice>
  );
}
