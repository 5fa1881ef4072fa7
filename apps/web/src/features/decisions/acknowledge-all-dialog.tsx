import {
  type AlertKind,
  formatCount,
  literalPattern,
  type Matcher,
  matches,
  type Severity,
} from '@tideline/core';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Loaded } from '../../client/loaded';
import { post } from '../../client/request';
import { useApi } from '../../client/use-api';
import { Dialog } from '../../ui/dialog';
import { Field } from '../../ui/field';
import { STATUS_LOOKS } from '../../ui/status';
import { AlertSubject, kindLabel, SeverityBadge, worstFirst } from '../alerts/labels';
import { DecisionForm } from './decision-form';
import { OperatorButton } from './operator-button';

const MOST_SHOWN = 5;
const MOST_COUNTED = 1000;

interface Filter {
  cluster: string | undefined;
  kind: AlertKind | undefined;
  severity: Severity | undefined;
}

/** So that nobody acknowledges what they have not seen. */
function Preview({ filter, match }: { filter: Filter; match: Matcher }): ReactNode {
  const resource = useApi('/alerts', { ...filter, state: 'firing', limit: MOST_COUNTED });
  const { cluster, kind, severity } = filter;
  const within = [cluster, kind && kindLabel(kind), severity && STATUS_LOOKS[severity].label].filter(Boolean);
  return (
    <Loaded resource={resource}>
      {({ alerts, nextCursor }) => {
        const covered = worstFirst(alerts.filter((alert) => !alert.acknowledgement && matches(match, alert)));
        return (
          <div className="flex flex-col gap-1.5 rounded-md bg-sunken px-3 py-2">
            <p role="status" className="wrap-anywhere font-medium">
              This covers {nextCursor !== null && 'at least '}
              {formatCount(covered.length, 'alert')}
              {within.length > 0 && `, within the filter: ${within.join(', ')}`}.
            </p>
            {covered.slice(0, MOST_SHOWN).map((alert) => (
              <p key={alert.id} className="flex items-start justify-between gap-2">
                <span className="min-w-0">
                  <AlertSubject alert={alert} />
                </span>
                <SeverityBadge severity={alert.severity} />
              </p>
            ))}
            {covered.length > MOST_SHOWN && (
              <p className="text-muted">And {covered.length - MOST_SHOWN} more</p>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function AcknowledgeAllForm({ filter, onDone }: { filter: Filter; onDone(): void }): ReactNode {
  const [group, setGroup] = useState('');
  const [topic, setTopic] = useState('');
  const match = {
    cluster: filter.cluster === undefined ? '*' : literalPattern(filter.cluster),
    ...(group.trim() && { group: group.trim() }),
    ...(topic.trim() && { topic: topic.trim() }),
  };

  async function decide(field: (name: string) => string, author: string | undefined): Promise<void> {
    const { kind = null, severity } = filter;
    const { count } = await post('/acknowledgements', { match, kind, severity, note: field('note'), author });
    if (count === 0) throw new Error('No alert that is firing and not yet acknowledged matches.');
  }

  return (
    <DecisionForm submitLabel="Acknowledge" decide={decide} onDone={onDone}>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field
          label="Group pattern"
          placeholder="any"
          value={group}
          onChange={(event) => setGroup(event.target.value)}
        />
        <Field
          label="Topic pattern"
          placeholder="any"
          value={topic}
          onChange={(event) => setTopic(event.target.value)}
        />
        <p className="-mt-2 text-muted text-xs sm:col-span-2">* matches any run of characters, and ? one.</p>
      </div>
      <Preview filter={filter} match={match} />
      <Field label="Note (optional)" name="note" maxLength={1000} />
    </DecisionForm>
  );
}

export function AcknowledgeAllDialog({ filter }: { filter: Filter }): ReactNode {
  return (
    <Dialog
      trigger={<OperatorButton icon={CheckCheck}>Acknowledge many</OperatorButton>}
      title="Acknowledge all that match"
      description="Covers the alerts that are firing now, as they are now. One that fires later or gets worse is sent as usual."
    >
      {(close) => <AcknowledgeAllForm filter={filter} onDone={close} />}
    </Dialog>
  );
}
