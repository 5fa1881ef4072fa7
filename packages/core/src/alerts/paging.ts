import type { AppliedRule, SubscriptionAssessment } from '../model/subscription';
import type { Alert, TrackedAlert } from './alert';
import type { AlertKind } from './kinds';

/** Every reason for which Tideline stays off the pager. Whatever has none of them pages. */
export const QUIET_REASONS = {
  silenced: 'A person silenced it.',
  acknowledged: 'A person acknowledged it.',
  retired: 'A person retired the subscription.',
  recovering: 'The reader is gaining, and will clear its segment in time.',
  dormant:
    'The reader is dormant: it was never seen alive, and it was losing data at first sight or appeared later.',
  named:
    "The reader has been idle since Tideline's first poll, and an earlier page named it with its deadline.",
  gone: 'The group or its commits were deleted on purpose.',
  markers: 'What is unread may be only transaction markers or aborted records.',
  'no-commit': 'The partition has no commit, and holds only records from before first sight.',
  unguarded: 'The group has never committed on the topic, so its position is not known.',
  'not-urgent': 'It is not urgent yet, and pages when it is.',
  'past-loss': 'The loss is only possible, or came before first sight, and nothing more is about to go.',
  'for-information': 'It reports a raise or a hold. A reader in danger has an alert of its own.',
  'no-channel': 'No channel is configured to take it.',
} as const;
export type QuietReason = keyof typeof QUIET_REASONS;

/** Not even a route that asks for more brings these to a pager. */
const NEVER_ON_A_PAGER: readonly (QuietReason | null)[] = [
  'dormant',
  'named',
  'gone',
  'unguarded',
  'for-information',
];

export type ReaderFacts = Pick<SubscriptionAssessment, 'standing' | 'doubt'> & {
  rule: Pick<AppliedRule, 'pageDormant'>;
};

/** What a poll found. */
export interface Condition {
  kind: AlertKind;
  /** The deadline is within that kind's critical line. */
  urgent: boolean;
  reader?: ReaderFacts;
  loss?: { certain: boolean; inDoubt: boolean };
}

export type Paging = Pick<TrackedAlert, 'kind' | 'exemption' | 'callsRoll'>;

/** Whether a condition pages, and if not, why. */
export function decidePaging(condition: Condition): Paging {
  const callsRoll = condition.reader !== undefined && isIdle(condition.reader);
  return { kind: condition.kind, exemption: exemptionOf(condition), callsRoll };
}

export function isIdle({ standing, rule }: ReaderFacts): boolean {
  return standing === 'idle' && !rule.pageDormant;
}

/** No deadline is near, so it pages only if its rule asks. Such a page names no idle readers: they keep their own. */
export function progressPaging(
  kind: AlertKind,
  { standing, rule }: Omit<ReaderFacts, 'doubt'>,
  rulePages: boolean,
): Paging {
  const isDormant = standing === 'dormant' && !rule.pageDormant;
  return { kind, exemption: isDormant ? 'dormant' : rulePages ? null : 'not-urgent', callsRoll: false };
}

/** A notice never pages. */
export function noticePaging(kind: AlertKind, exemption: 'gone' | 'unguarded' | 'for-information'): Paging {
  return { kind, exemption, callsRoll: false };
}

function exemptionOf({ urgent, reader, loss }: Condition): QuietReason | null {
  const standing = reader?.rule.pageDormant ? null : reader?.standing;
  if (standing === 'dormant' || standing === 'named') return standing;
  if (urgent || loss?.certain) return null;
  if (loss) return loss.inDoubt ? 'markers' : 'past-loss';
  return reader?.doubt ?? 'not-urgent';
}

export function mayReachPager({ exemption }: Pick<TrackedAlert, 'exemption'>): boolean {
  return !NEVER_ON_A_PAGER.includes(exemption);
}

/** Planned work that runs into a deadline is urgent early. It makes no exception page. */
export function pagesForBrokenSilence({ exemption, deadlineAt }: TrackedAlert): boolean {
  return (
    exemption === null || exemption === 'not-urgent' || (exemption === 'past-loss' && deadlineAt !== null)
  );
}

/** A person's word comes before what the poll found. */
export function quietByDecision({ silenceId, acknowledgement, resolution }: Alert): QuietReason | null {
  if (resolution === 'retired') return 'retired';
  if (silenceId !== null) return 'silenced';
  return acknowledgement ? 'acknowledged' : null;
}

/** `hasChannel` says whether any channel takes the alert. */
export function quietReasonOf(alert: TrackedAlert, hasChannel: boolean): QuietReason | null {
  const decided = quietByDecision(alert);
  if (decided) return decided;
  if (alert.recovering && alert.kind === 'retention-risk') return 'recovering';
  if (!alert.pages) return alert.exemption ?? 'not-urgent';
  return hasChannel ? null : 'no-channel';
}
