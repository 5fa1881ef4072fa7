import type { ApiAlert, ApiRetirement, ApiSilence } from '@tideline/api';
import { coversKind, printable } from '@tideline/core';
import { Archive, BellOff, BellRing } from 'lucide-react';
import type { ReactNode } from 'react';
import { Time } from '../../time/time';
import { Notice } from '../../ui/notice';
import { kindLabel } from '../alerts/labels';
import { EndSilenceButton, UndoRetirementButton } from './take-back';

/** `alerts` are the open ones of the subscription whose page this is. */
export function SilenceNotice({ silence, alerts }: { silence: ApiSilence; alerts: ApiAlert[] }): ReactNode {
  const { id, state, kind, plannedWork, startsAt, endsAt, author, reason } = silence;
  const firing = state === 'active' ? alerts.filter((alert) => alert.state === 'firing') : [];
  // An alert that it covers and does not mute breaks it at the next poll.
  const broken = firing.find(
    (alert) =>
      alert.brokenSilenceIds.includes(id) ||
      (plannedWork && coversKind(silence, alert.kind) && alert.silenceId === null),
  );
  const outside = firing.find((alert) => alert.silenceId === null && !coversKind(silence, alert.kind));
  const loud = broken ?? outside;
  const silenced = state === 'active' ? 'Silenced' : 'To be silenced';
  return (
    <Notice
      tone={loud ? 'warning' : 'neutral'}
      icon={loud ? BellRing : BellOff}
      title={loud ? (broken ? 'Silence broken.' : 'Outside the silence.') : silenced}
      action={<EndSilenceButton silence={silence} />}
    >
      {loud && `It does not hold back the “${kindLabel(loud.kind)}” alert. It was set `}
      {kind && `for “${kindLabel(kind)}” `}
      from <Time at={startsAt} /> until <Time at={endsAt} withZone /> by {printable(author)}:{' '}
      {printable(reason)}
    </Notice>
  );
}

export function RetirementNotice({ retirement }: { retirement: ApiRetirement }): ReactNode {
  return (
    <Notice
      tone="neutral"
      icon={Archive}
      title="Retired."
      action={<UndoRetirementButton retirement={retirement} />}
    >
      Nobody is alerted about it, unless its commit moves again. By {printable(retirement.author)} at{' '}
      <Time at={retirement.createdAt} withZone />: {printable(retirement.reason)}
    </Notice>
  );
}
