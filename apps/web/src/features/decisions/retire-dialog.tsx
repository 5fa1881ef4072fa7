import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { post } from '../../client/request';
import { Field } from '../../ui/field';
import { CoveragePreview, useCoverage } from './coverage';
import { DecisionDialog } from './decision-dialog';
import { DecisionForm } from './decision-form';
import { matcherFrom, PatternFields, reachOfTarget, type Target, usePatterns } from './match';
import { OperatorButton } from './operator-button';

function RetireForm({ target, onDone }: { target: Target | undefined; onDone(): void }): ReactNode {
  const [typed, setTyped] = usePatterns();
  const coverage = useCoverage(matcherFrom(target, typed));
  return (
    <DecisionForm
      submitLabel="Retire"
      decide={async (field, author, requestId) => {
        await coverage.confirm();
        await post('/retirements', { match: coverage.match, reason: field('reason'), author, requestId });
      }}
      onDone={onDone}
    >
      {!target && <PatternFields typed={typed} onChange={setTyped} />}
      <CoveragePreview coverage={coverage} withMatch={Boolean(target)} />
      <Field label="Reason" name="reason" maxLength={1000} required />
    </DecisionForm>
  );
}

/** Without a target, the form asks for patterns. */
export function RetireDialog({ target }: { target?: Target }): ReactNode {
  return (
    <DecisionDialog
      trigger={
        <OperatorButton icon={Archive} reach={reachOfTarget(target)}>
          {target ? 'Retire' : 'Retire by pattern'}
        </OperatorButton>
      }
      title="Retire subscriptions"
      description="For readers that were abandoned on purpose. Their alerts end at the next poll. One returns if its commit moves, and you can undo this under Alerts."
    >
      {(close) => <RetireForm target={target} onDone={close} />}
    </DecisionDialog>
  );
}
