import type { ApiRetirement, ApiSilence } from '@tideline/api';
import { printable, reachOf } from '@tideline/core';
import { Undo2 } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { RequestFailure, remove } from '../../client/request';
import { Time } from '../../time/time';
import { CoveragePreview, useCoverage } from './coverage';
import { DecisionDialog } from './decision-dialog';
import { DecisionForm } from './decision-form';
import { OperatorButton } from './operator-button';

interface TakeBackFormProps extends Omit<ComponentProps<typeof DecisionForm>, 'children'> {
  decision: ApiRetirement | ApiSilence;
}

/** The button may stand on one subscription's page, while the decision covers a pattern. */
function TakeBackForm({ decision, ...form }: TakeBackFormProps): ReactNode {
  const { match, author, reason, createdAt } = decision;
  const terms = 'endsAt' in decision && {
    kind: decision.kind ?? undefined,
    plannedWork: `${decision.plannedWork}` as const,
    endsAt: decision.endsAt,
  };
  return (
    <DecisionForm {...form}>
      <p className="wrap-anywhere">
        Made by {printable(author)} at <Time at={createdAt} withZone />: {printable(reason)}
      </p>
      <CoveragePreview coverage={useCoverage(match, terms || {})} withMatch />
    </DecisionForm>
  );
}

export function EndSilenceButton({ silence }: { silence: ApiSilence }): ReactNode {
  return (
    <DecisionDialog
      trigger={<OperatorButton reach={(teams) => reachOf(teams, silence.match)}>End now</OperatorButton>}
      title="End the whole silence?"
      description="It ends for all that it covers. Alerts that it holds back are sent at the next poll."
    >
      {(close) => (
        <TakeBackForm
          decision={silence}
          submitLabel="End the silence"
          decide={(_, author) => remove('/silences/{id}', { id: silence.id, author })}
          onDone={close}
        />
      )}
    </DecisionDialog>
  );
}

async function undoRetirement(id: string, author: string | undefined): Promise<void> {
  try {
    await remove('/retirements/{id}', { id, author });
  } catch (error) {
    // An earlier try, or another person, has undone it.
    if (!(error instanceof RequestFailure && error.code === 'not-found')) throw error;
  }
}

export function UndoRetirementButton({ retirement }: { retirement: ApiRetirement }): ReactNode {
  return (
    <DecisionDialog
      trigger={
        <OperatorButton icon={Undo2} reach={(teams) => reachOf(teams, retirement.match)}>
          Undo
        </OperatorButton>
      }
      title="Undo the whole retirement?"
      description="All that it covers can alert again from the next poll."
    >
      {(close) => (
        <TakeBackForm
          decision={retirement}
          submitLabel="Undo the retirement"
          decide={(_, author) => undoRetirement(retirement.id, author)}
          onDone={close}
        />
      )}
    </DecisionDialog>
  );
}
