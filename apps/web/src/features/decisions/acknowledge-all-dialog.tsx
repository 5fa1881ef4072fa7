import type { ApiAlert } from '@tideline/api';
import { formatCount, matches } from '@tideline/core';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Loaded } from '../../client/loaded';
import { apiUrl, get, post, type Query } from '../../client/request';
import { useSnapshot } from '../../client/use-snapshot';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { Badge } from '../../ui/badge';
import { Field } from '../../ui/field';
import { AlertSubject, kindLabel, SeverityBadge, worstFirst } from '../alerts/labels';
import { DecisionDialog } from './decision-dialog';
import { DecisionForm } from './decision-form';
import { listHint, matcherFrom, PatternFields, type Patterns } from './match';
import { OperatorButton, useOwnTeams } from './operator-button';

const MOST_SHOWN = 100;
/** The most that the API gives, or takes, at once. */
const ALERTS_PER_REQUEST = 1000;

type Filter = Query<'/alerts'>;

async function loadUnacknowledged(filter: Filter): Promise<ApiAlert[]> {
  const alerts: ApiAlert[] = [];
  let cursor: string | undefined;
  do {
    const page = await get('/alerts', { ...filter, state: 'firing', limit: ALERTS_PER_REQUEST, cursor });
    alerts.push(...page.alerts);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return worstFirst(alerts.filter((alert) => !alert.acknowledgement));
}

/** Gives the ids of those that have got worse. */
async function acknowledgeSeen(
  seen: ApiAlert[],
  words: { note: string; author: string | undefined },
): Promise<string[]> {
  const outOfDate: string[] = [];
  for (let first = 0; first < seen.length; first += ALERTS_PER_REQUEST) {
    const alerts = seen
      .slice(first, first + ALERTS_PER_REQUEST)
      .map(({ id, revision }) => ({ id, revision }));
    outOfDate.push(...(await post('/acknowledgements/seen', { alerts, ...words })).outOfDate);
  }
  return outOfDate;
}

interface ChoiceProps {
  alert: ApiAlert;
  chosen: boolean;
  isWorse: boolean;
  onToggle(): void;
}

function Choice({ alert, chosen, isWorse, onToggle }: ChoiceProps): ReactNode {
  return (
    <label className="flex cursor-pointer items-start gap-2 py-1">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0" checked={chosen} onChange={onToggle} />
      <span className="min-w-0 flex-1">
        <AlertSubject alert={alert} />{' '}
        <span className="text-muted text-xs">
          {kindLabel(alert.kind)} <ClusterIfSeveral cluster={alert.cluster} />
        </span>
      </span>
      {isWorse && <Badge tone="warning">Got worse</Badge>}
      <SeverityBadge severity={alert.severity} />
    </label>
  );
}

function AcknowledgeAllForm({ filter, onDone }: { filter: Filter; onDone(): void }): ReactNode {
  const snapshot = useSnapshot(apiUrl('/alerts', filter), () => loadUnacknowledged(filter));
  const [typed, setTyped] = useState<Patterns>({});
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const [worse, setWorse] = useState<ReadonlySet<string>>(new Set());
  const match = matcherFrom(undefined, typed);
  const own = useOwnTeams();
  const listed = (snapshot.data ?? [])
    .filter(({ team }) => !own || own.includes(team ?? ''))
    .filter((alert) => matches(match, { ...alert, labels: alert.team === null ? {} : { team: alert.team } }));
  const chosen = listed.filter(({ id }) => !leftOut.has(id));
  const isFiltered = Object.values(filter).some(Boolean);

  function toggle(id: string): void {
    const next = new Set(leftOut);
    if (!next.delete(id)) next.add(id);
    setLeftOut(next);
  }

  async function decide(field: (name: string) => string, author: string | undefined): Promise<void> {
    if (!snapshot.data) {
      await snapshot.retake();
      throw new Error('The list had not loaded. Read it, and submit again.');
    }
    if (chosen.length === 0) throw new Error('No alert is chosen.');
    const outOfDate = await acknowledgeSeen(chosen, { note: field('note'), author });
    if (outOfDate.length === 0) return;
    const stale = new Set(outOfDate);
    // Those that have fired meanwhile were not chosen by anyone.
    setLeftOut(new Set((await snapshot.retake()).flatMap(({ id }) => (stale.has(id) ? [] : id))));
    setWorse(stale);
    throw new Error(
      `This form is out of date: ${formatCount(stale.size, 'alert')} got worse since you opened it. Only the others were acknowledged. Read the list, and submit again.`,
    );
  }

  return (
    <DecisionForm submitLabel="Acknowledge" decide={decide} onDone={onDone}>
      <PatternFields typed={typed} onChange={setTyped} />
      <Loaded resource={snapshot}>
        {() => (
          <div className="flex flex-col gap-1 rounded-md bg-sunken px-3 py-2">
            <p role="status" className="font-medium">
              This covers {formatCount(chosen.length, 'alert')}
              {isFiltered && ", within the list's filters"}.{listed.length === 0 && listHint(match)}
            </p>
            <div className="max-h-60 overflow-y-auto empty:hidden">
              {listed.slice(0, MOST_SHOWN).map((alert) => (
                <Choice
                  key={alert.id}
                  alert={alert}
                  chosen={!leftOut.has(alert.id)}
                  isWorse={worse.has(alert.id)}
                  onToggle={() => toggle(alert.id)}
                />
              ))}
            </div>
            {listed.length > MOST_SHOWN && (
              <p className="text-muted">These are the worst {MOST_SHOWN}. A pattern narrows the list.</p>
            )}
          </div>
        )}
      </Loaded>
      <Field label="Note (optional)" name="note" maxLength={1000} />
    </DecisionForm>
  );
}

/** For a list of alerts, or with `kind: 'data-lost'` a list of losses. It keeps within the list's filter. */
export function AcknowledgeAllDialog({ filter }: { filter: Filter }): ReactNode {
  return (
    <DecisionDialog
      trigger={<OperatorButton icon={CheckCheck}>Acknowledge many</OperatorButton>}
      title={filter.kind === 'data-lost' ? 'Acknowledge many losses' : 'Acknowledge many alerts'}
      description="Covers the alerts below, as they are shown. One that fires later or gets worse is sent as usual."
    >
      {(close) => <AcknowledgeAllForm filter={filter} onDone={close} />}
    </DecisionDialog>
  );
}
