import type { ApiHold, ApiRaise, ApiRemedy } from '@tideline/api';
import { formatCount, HOUR, ownerOf, reachOfHold, SECOND } from '@tideline/core';
import { LifeBuoy, Pin, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { post, remove } from '../../client/request';
import { formatSeconds } from '../../format/numbers';
import type { SubscriptionNames } from '../../shell/names';
import { Badge } from '../../ui/badge';
import { DecisionDialog } from '../decisions/decision-dialog';
import { DecisionForm, rememberedAuthor } from '../decisions/decision-form';
import { ActionButton, OperatorButton } from '../decisions/operator-button';

const LONGEST_IN_HOURS = 48;

function spellOut(seconds: number): string {
  const hours = (seconds * SECOND) / HOUR;
  return Number.isInteger(hours) && hours <= LONGEST_IN_HOURS
    ? formatCount(hours, 'hour')
    : formatSeconds(seconds);
}

export function BuyTimeDialog({ names, remedy }: { names: SubscriptionNames; remedy: ApiRemedy }): ReactNode {
  const label = `Buy ${spellOut(remedy.buysSeconds)}`;
  const buys = `${remedy.buysSeconds}s`;
  return (
    <DecisionDialog
      trigger={
        <OperatorButton
          variant="primary"
          icon={LifeBuoy}
          reach={(teams) => reachOfHold(teams, names)}
          className="self-start"
        >
          {label}
        </OperatorButton>
      }
      title={`${label} with a hold`}
      description={`Tideline raises the retention of ${names.topic} at its next poll, as far as its bounds allow, and remembers the undo. The reader still has to be fixed.`}
    >
      {(close) => (
        <DecisionForm
          submitLabel="Raise retention"
          decide={(_, author, requestId) => post('/holds', { ...names, buys, author, requestId })}
          onDone={close}
        >
          {null}
        </DecisionForm>
      )}
    </DecisionDialog>
  );
}

export function ReleaseButton({ hold }: { hold: ApiHold }): ReactNode {
  const { id, state, waitsFor, releaseAskedBy } = hold;
  if (state !== 'active' || waitsFor !== null) return null;
  if (releaseAskedBy !== null) return <Badge>Being released</Badge>;
  return (
    <ActionButton
      reach={(teams) => reachOfHold(teams, hold)}
      icon={Undo2}
      action={() => remove('/holds/{id}', { id, author: rememberedAuthor() })}
    >
      Release
    </ActionButton>
  );
}

export function PermanentDialog({ raise }: { raise: ApiRaise }): ReactNode {
  return (
    <DecisionDialog
      trigger={
        <OperatorButton icon={Pin} reach={(teams) => [ownerOf(teams, raise)]}>
          Make permanent
        </OperatorButton>
      }
      title="Keep this raise for good"
      description={`Tideline stops following the raise on ${raise.topic}, and ends any hold there. The limits stay as they are.`}
    >
      {(close) => (
        <DecisionForm
          submitLabel="Keep it"
          decide={(_, author) => post('/raises/{id}/permanent', { author }, raise.id)}
          onDone={close}
        >
          {null}
        </DecisionForm>
      )}
    </DecisionDialog>
  );
}
