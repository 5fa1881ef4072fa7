import { type AlertKind, coversKind } from '@tideline/core';
import { BellOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { post } from '../../client/request';
import { currentTime } from '../../time/clock';
import { readDurationField, readTimeField } from '../../time/fields';
import { useZone } from '../../time/use-zone';
import { type Zone, zoneName } from '../../time/zone';
import { Select, Toggle } from '../../ui/choices';
import { Field } from '../../ui/field';
import { KIND_OPTIONS } from '../alerts/labels';
import { BreakWarning } from './break-warning';
import { CoveragePreview, useCoverage } from './coverage';
import { DecisionDialog } from './decision-dialog';
import { DecisionForm } from './decision-form';
import { matcherFrom, PatternFields, reachOfTarget, type Target, usePatterns } from './match';
import { OperatorButton } from './operator-button';

const KINDS = [{ value: '' as const, label: 'Every kind of alert' }, ...KIND_OPTIONS];

interface SilenceProps {
  /** Without one, the form asks for patterns. */
  target?: Target;
  kind?: AlertKind;
}

interface Span {
  times: { startsAt?: string; endsAt: string };
  endsInMs: number;
}

function readSpan(lasts: string, starts: string, zone: Zone): Span {
  const lastsMs = readDurationField(lasts);
  if (!starts) return { times: { endsAt: `now+${lastsMs}ms` }, endsInMs: lastsMs };
  const startsAt = readTimeField(starts, zone);
  const endsAt = startsAt + lastsMs;
  return { times: { startsAt: String(startsAt), endsAt: String(endsAt) }, endsInMs: endsAt - currentTime() };
}

/** Half-typed text is no fault yet; submitting it says what is wrong. */
function spanSoFar(...fields: Parameters<typeof readSpan>): Span | null {
  try {
    return readSpan(...fields);
  } catch {
    return null;
  }
}

function promiseOf(kind: AlertKind | null, plannedWork: boolean): string {
  if (plannedWork) {
    const others = kind ? ' Other kinds of alert are still sent, also when this one turns into them.' : '';
    return `This silence breaks, and pages, if data is lost or a deadline comes before its end.${others}`;
  }
  return coversKind({ kind, plannedWork }, 'data-lost')
    ? 'This silence holds even if data is lost while it lasts.'
    : 'This silence never breaks. A risk or a loss is another kind of alert, and is still sent.';
}

function SilenceForm({ target, kind: firstKind, onDone }: SilenceProps & { onDone(): void }): ReactNode {
  const zone = useZone();
  const [typed, setTyped] = usePatterns();
  const [lasts, setLasts] = useState('2h');
  const [starts, setStarts] = useState('');
  const [kind, setKind] = useState(firstKind ?? null);
  const [plannedWork, setPlannedWork] = useState(true);
  const span = spanSoFar(lasts, starts, zone);
  const coverage = useCoverage(matcherFrom(target, typed), {
    kind: kind ?? undefined,
    plannedWork: `${plannedWork}`,
    endsAt: span?.times.endsAt,
  });

  async function decide(
    field: (name: string) => string,
    author: string | undefined,
    requestId: string,
  ): Promise<void> {
    const { times } = readSpan(lasts, starts, zone);
    await coverage.confirm();
    await post('/silences', {
      match: coverage.match,
      kind,
      plannedWork,
      ...times,
      reason: field('reason'),
      author,
      requestId,
    });
  }

  return (
    <DecisionForm submitLabel="Silence" decide={decide} onDone={onDone}>
      {!target && <PatternFields typed={typed} onChange={setTyped} />}
      <CoveragePreview coverage={coverage} withMatch={Boolean(target)} />
      <div className="grid gap-3 sm:grid-cols-2">
        <Field
          label="Lasts"
          value={lasts}
          onChange={(event) => setLasts(event.target.value)}
          hint="Such as 90m or 2d"
          required
        />
        <Field
          label={`Starts (${zoneName(currentTime(), zone)})`}
          value={starts}
          onChange={(event) => setStarts(event.target.value)}
          type="datetime-local"
          hint="Empty is now"
        />
      </div>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <Select
          label="Kind of alert"
          value={kind ?? ''}
          options={KINDS}
          onChange={(value) => setKind(value || null)}
        />
        <Toggle label="Planned work" checked={plannedWork} onChange={setPlannedWork} />
      </div>
      <p className="-mt-1 text-muted text-xs">{promiseOf(kind, plannedWork)}</p>
      <div aria-live="polite" className="flex flex-col gap-3 empty:hidden">
        {span && coverage.data && <BreakWarning coverage={coverage.data} endsInMs={span.endsInMs} />}
      </div>
      <Field label="Reason" name="reason" maxLength={1000} required />
    </DecisionForm>
  );
}

export function SilenceDialog(props: SilenceProps): ReactNode {
  return (
    <DecisionDialog
      trigger={
        <OperatorButton icon={BellOff} reach={reachOfTarget(props.target)}>
          {props.target ? 'Silence' : 'New silence'}
        </OperatorButton>
      }
      title="Silence alerts"
      description="No messages go out for alerts that match. Tideline keeps assessing them, and the pages still show them."
    >
      {(close) => <SilenceForm {...props} onDone={close} />}
    </DecisionDialog>
  );
}
