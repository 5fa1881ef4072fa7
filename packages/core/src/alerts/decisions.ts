import { matches } from '../model/labels';
import type { Retirement } from '../model/settings';
import { formatInstant } from '../text/duration';
import type { Acknowledgement, TrackedAlert } from './alert';
import { KINDS } from './kinds';
import { type Note, worsen } from './life-cycle';
import type { Observation } from './observation';
import { pagesForBrokenSilence } from './paging';
import { breaksSilence, matchingSilences, mutingSilence, type Silence, silenceState } from './silence';

export function describeAcknowledgement({ author, note }: Acknowledgement): string {
  return `Acknowledged by ${author}${note ? `: ${note}` : '.'}`;
}

/** One that was made before the alert got worse no longer counts. */
export function applyAcknowledgement(
  alert: TrackedAlert,
  acknowledgements: readonly Acknowledgement[],
  note: Note,
): void {
  if (alert.acknowledgement) return;
  const acknowledgement = acknowledgements.find(({ revision }) => revision === alert.revision);
  if (!acknowledgement) return;
  alert.acknowledgement = acknowledgement;
  note('acknowledged', describeAcknowledgement(acknowledgement));
}

/** A retirement leaves no record when it is undone, so the alert's ending keeps who made it, and why. */
export function withRetirement(
  observation: Observation,
  alert: TrackedAlert,
  retirements: readonly Retirement[],
): Observation {
  if (observation.state !== 'cleared' || observation.resolution !== 'retired') return observation;
  const [latest] = retirements
    .filter(({ match }) => matches(match, alert))
    .sort((a, b) => b.createdAt - a.createdAt);
  return latest ? { ...observation, ending: `Retired by ${latest.author}: ${latest.reason}` } : observation;
}

export function applySilences(
  alert: TrackedAlert,
  silences: readonly Silence[],
  now: number,
  pollIntervalMs: number,
  note: Note,
): void {
  const broken = matchingSilences(alert, silences, now).filter((silence) =>
    breaksSilence(alert, silence, pollIntervalMs),
  );
  for (const silence of broken) {
    alert.brokenSilenceIds = [...alert.brokenSilenceIds, silence.id];
    alert.pages ||= pagesForBrokenSilence(alert);
    worsen(alert, now, 'page');
    note('silence-broken', `${whyBroken(alert, silence)} That breaks the silence ${describe(silence)}`);
  }
  const muting = mutingSilence(alert, silences, now);
  if (muting && muting.id !== alert.silenceId) note('silenced', `Silenced ${describe(muting)}`);
  if (!muting && alert.silenceId !== null && broken.length === 0) {
    const outgrown = silences.find(
      (one) => one.id === alert.silenceId && silenceState(one, now) === 'active',
    );
    if (outgrown)
      note(
        'silence-broken',
        `It is now “${KINDS[outgrown.kind === alert.kind ? 'reader-stalled' : alert.kind].label}”. That is outside the silence ${describe(outgrown)}`,
      );
    else note('silence-ended', 'The silence ended.');
  }
  alert.silenceId = muting?.id ?? null;
}

function whyBroken({ kind, deadlineAt }: TrackedAlert, { endsAt }: Silence): string {
  if (kind === 'data-lost' || deadlineAt === null) return 'The loss is new, or has got worse.';
  const when =
    deadlineAt < endsAt ? 'before the work ends' : 'too soon after the work ends to warn of it then';
  return `The deadline, ${formatInstant(deadlineAt)}, comes ${when}.`;
}

function describe({ author, endsAt, reason }: Silence): string {
  return `by ${author} until ${formatInstant(endsAt)}: ${reason}`;
}
