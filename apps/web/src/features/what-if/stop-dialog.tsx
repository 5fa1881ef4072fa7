import type { ApiStopAnswer } from '@tideline/api';
import { HOUR, parseReadSpeed, READ_SPEED_FORM } from '@tideline/core';
import { CirclePause } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { get } from '../../client/request';
import { currentTime } from '../../time/clock';
import { readTimeField, toTimeField } from '../../time/fields';
import { useZone } from '../../time/use-zone';
import { zoneName } from '../../time/zone';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Field } from '../../ui/field';
import { Form } from '../../ui/form';
import { StopAnswer } from './stop-answer';
import { useAnswer } from './use-answer';
import { comingWeekend } from './weekend';

interface StopProps {
  /** Without a topic, the answer covers all that the group reads. */
  names: { cluster: string; group: string; topic?: string };
}

function StopForm({ names }: StopProps): ReactNode {
  const zone = useZone();
  const hoursFromNow = (hours: number): { from: string; to: string } => ({
    from: '',
    to: toTimeField(currentTime() + hours * HOUR, zone),
  });
  const [stop, setStop] = useState(() => hoursFromNow(4));
  const { answer, forget, show } = useAnswer<ApiStopAnswer>();
  const inZone = zoneName(currentTime(), zone);

  function plan(next: typeof stop): void {
    setStop(next);
    forget();
  }

  async function ask(field: (name: string) => string): Promise<void> {
    forget();
    const from = stop.from ? String(readTimeField(stop.from, zone)) : 'now';
    const to = String(readTimeField(stop.to, zone));
    if (Number(to) <= Math.max(Number(from) || 0, currentTime()))
      throw new Error('It must return in the future, and after it stops.');
    const readSpeed = field('speed').trim() || undefined;
    if (readSpeed && parseReadSpeed(readSpeed) === null)
      throw new Error(`The catch-up speed must be ${READ_SPEED_FORM}.`);
    await show(get('/what-if/stop', { ...names, from, to, readSpeed }));
  }

  return (
    <>
      <Form submitLabel="Work it out" onSubmit={ask}>
        <div className="flex flex-wrap gap-1.5">
          <Button onClick={() => plan(hoursFromNow(1))}>An hour</Button>
          <Button onClick={() => plan(hoursFromNow(24))}>A day</Button>
          <Button onClick={() => plan(comingWeekend(toTimeField(currentTime(), zone)))}>
            Friday 18:00 to Monday 08:00
          </Button>
        </div>
        <div className="grid gap-3 sm:grid-cols-2">
          <Field
            label={`Stops (${inZone})`}
            type="datetime-local"
            hint="Empty is now"
            value={stop.from}
            onChange={(event) => plan({ ...stop, from: event.target.value })}
          />
          <Field
            label={`Returns (${inZone})`}
            type="datetime-local"
            required
            value={stop.to}
            onChange={(event) => plan({ ...stop, to: event.target.value })}
          />
        </div>
        <Field
          label="Catch-up speed (optional)"
          name="speed"
          onChange={forget}
          inputMode="decimal"
          hint="Times the write rate. Empty takes what has been seen, else 2."
        />
      </Form>
      {answer && <StopAnswer answer={answer} />}
    </>
  );
}

export function StopDialog({ names }: StopProps): ReactNode {
  return (
    <Dialog
      trigger={<Button icon={CirclePause}>What if</Button>}
      title="Can this group stop for a while?"
      description="Allows for the traffic of those hours, the catch-up afterwards, commit expiry and disk."
    >
      {() => <StopForm names={names} />}
    </Dialog>
  );
}
