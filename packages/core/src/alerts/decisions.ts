import { formatInstant } from '../text/duration';
import type { Acknowledgement, TrackedAlert } from './alert';
import { type Note, worsen } from './life-cycle';
import { pagesForBrokenSilence } from './paging';
import { breaksSilence, matchingSilences, mutingSilence, type Silence } from './silence';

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
  const { author, note: words } = acknowledgement;
  note('acknowledged', `Acknowledged by ${author}${words ? `: ${words}` : '.'}`);
}

export function applySilences(
  alert: TrackedAlert,
  silences: readonly Silence[],
  now: number,
  pollIntervalMs: number,
  note: Note,
): void {
  // A page must be out two polls before the deadline, so a silence that ends any later is too long.
  const marginMs = 2 * pollIntervalMs;
  const broken = matchingSilences(alert, silences, now).filter((silence) =>
    breaksSilence(alert, silence, marginMs),
  );
  const cause = alert.kind === 'data-lost' ? 'A new loss breaks' : 'The deadline comes before the end of';
  for (const silence of broken) {
    alert.brokenSilenceIds = [...alert.brokenSilenceIds, silence.id];
    alert.pages ||= pagesForBrokenSilence(alert);
    worsen(alert, now, 'page');
    note('silence-broken', `${cause} the silence ${describe(silence)}`);
  }
  const muting = mutingSilence(alert, silences, now);
  if (muting && muting.id !== alert.silenceId) note('silenced', `Silenced ${describe(muting)}`);
  if (!muting && alert.silenceId !== null && broken.length === 0) note('silence-ended', 'The silence ended.');
  alert.silenceId = muting?.id ?? null;
}

function describe({ author, endsAt, reason }: Silence): string {
  return `by ${author} until ${formatInstant(endsAt)}: ${reason}`;
}
