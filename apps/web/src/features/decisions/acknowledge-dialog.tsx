import type { ApiAlert } from '@tideline/api';
import { printable } from '@tideline/core';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { get, post, RequestFailure } from '../../client/request';
import { Field } from '../../ui/field';
import { AlertSubject, kindLabel, SeverityBadge } from '../alerts/labels';
import { DecisionDialog } from './decision-dialog';
import { DecisionForm } from './decision-form';
import { OperatorButton } from './operator-button';

function AcknowledgeForm({ alert, onDone }: { alert: ApiAlert; onDone(): void }): ReactNode {
  const [seen, setSeen] = useState(alert);
  const { id, revision } = seen;

  async function decide(field: (name: string) => string, author: string | undefined): Promise<void> {
    try {
      await post('/alerts/{id}/acknowledgement', { revision, note: field('note'), author }, id);
    } catch (error) {
      if (!(error instanceof RequestFailure && error.code === 'conflict')) throw error;
      const { alert: current } = await get('/alerts/{id}', { id });
      setSeen(current);
      const next = current.state === 'firing' ? ' Read it above, and submit again.' : '';
      throw new Error(`This form is out of date. ${error.message}${next}`);
    }
  }

  return (
    <DecisionForm submitLabel="Acknowledge" decide={decide} onDone={onDone}>
      <div className="flex flex-col gap-1 rounded-md bg-sunken px-3 py-2">
        <p className="flex items-start justify-between gap-2 font-medium">
          <span className="min-w-0">
            {kindLabel(seen.kind)}: <AlertSubject alert={seen} />
          </span>
          <SeverityBadge severity={seen.severity} />
        </p>
        <p className="wrap-anywhere">{printable(seen.summary)}</p>
        {seen.kind === 'data-lost' && (
          <p className="text-muted">
            Acknowledging says that someone knows of the loss. Its record stays for good.
          </p>
        )}
      </div>
      <Field label="Note (optional)" name="note" maxLength={1000} />
    </DecisionForm>
  );
}

export function AcknowledgeDialog({ alert }: { alert: ApiAlert }): ReactNode {
  if (alert.state !== 'firing' || alert.acknowledgement) return null;
  return (
    <DecisionDialog
      trigger={
        <OperatorButton icon={Check} reach={() => [alert.team]}>
          Acknowledge
        </OperatorButton>
      }
      title="Acknowledge the alert"
      description="Reminders stop until the alert gets worse."
    >
      {(close) => <AcknowledgeForm alert={alert} onDone={close} />}
    </DecisionDialog>
  );
}
