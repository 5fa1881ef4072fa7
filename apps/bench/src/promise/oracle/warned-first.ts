import type { TrueLoss } from '@tideline/lab/simulated';
import type { Action } from '../plan';
import { overlaps } from './circumstances';
import {
  byDecision,
  clockWasSlowUnseen,
  type Excuse,
  hadNoCommit,
  isDormant,
  mayBeMarkers,
  sizeLimitWasSeen,
} from './excuses';
import type { Judge } from './judgement';
import type { ReaderHistory } from './reader-history';

const CHANGES_THE_OUTLOOK: readonly Action['kind'][] = [
  'leave',
  'crash',
  'hang',
  'stick',
  'slow-down',
  'replay',
  'limits',
  'delete-records',
];

export function checkWarnedFirst(reader: ReaderHistory, judge: Judge): void {
  const warnedBy = new Set<number>();
  for (const loss of reader.losses) {
    const { at, cause, partition, from } = loss;
    if (cause !== 'retention.ms' && cause !== 'retention.bytes') continue;
    const began = reader.troubleBegan(at);
    const page = reader.pages.find(
      (one) => one.says !== 'listed' && one.says !== 'other' && began < one.at && one.at <= at,
    );
    const excuse = page ? null : excuseFor(reader, loss);
    if (excuse) {
      judge.excuse(excuse);
      continue;
    }
    const what = `${cause} deleted offset ${from} of partition ${partition} unread, and no page had gone out`;
    judge.expect(page !== undefined, { promise: 'Warned first', at, subject: reader.subject, what });
    const isFirst = !reader.losses.some((earlier) => began < earlier.at && earlier.at < at);
    if (page && isFirst && !warnedBy.has(page.at)) judge.judgement.noticesMs.push(at - page.at);
    if (page) warnedBy.add(page.at);
  }
}

function excuseFor(reader: ReaderHistory, loss: TrueLoss): Excuse | null {
  const { world } = reader;
  const { at } = loss;
  const looks = reader.knownBefore(at);
  const earlier = looks.at(-2);
  if (looks.length === 0 && reader.seen.some((look) => look.at < at && look.hasMembers)) return 'unguarded';
  if (!earlier || at - earlier.at > 2.5 * world.pollMs || overlaps(world.agentDown, earlier.at, at))
    return 'out-of-sight';
  const since = earlier.at - world.pollMs / 4;
  const decision = byDecision(reader, since, at);
  if (decision) return decision;
  if (wasAcknowledgedAtOnce(reader, at)) return 'acknowledged';
  if (isDormant(reader, at - world.pollMs)) return 'dormant';
  if (!reader.wasSeenAlive(at - world.pollMs) && reader.pages.some((page) => page.at <= at))
    return 'named-while-idle';
  if (mayBeMarkers(reader, loss)) return 'markers';
  if (hadNoCommit(reader, loss)) return 'no-commit';
  if (
    loss.cause === 'retention.bytes' &&
    earlier.verdict?.sentence.includes('size limit not checked') &&
    !sizeLimitWasSeen(reader, earlier.at)
  )
    return 'size-limit-unseen';
  if (clockWasSlowUnseen(reader, at)) return 'slow-clock-unseen';
  // Only one receiver fails in a world. Where it alone is routed to, the other gets the page a few polls later.
  const criticalAt =
    looks.findLast(({ verdict }) => verdict?.status !== 'critical' && verdict?.status !== 'lost')?.at ??
    looks[0]?.at ??
    at;
  const hasNoOtherWay =
    world.trace.plan.channels === 'chat-only' || at - criticalAt < 4 * world.pollMs + 2 * world.attemptMs;
  if (hasNoOtherWay && overlaps(world.receiverTrouble(world.pageChannel), since - world.retryMs, at))
    return 'receiver-down';
  return changedSuddenly(reader, loss, since) ? 'sudden-change' : null;
}

/** Someone saw it critical and acknowledged it, while its page was muted or was waiting for others to share it. */
function wasAcknowledgedAtOnce(reader: ReaderHistory, at: number): boolean {
  const { world, group } = reader;
  const began = reader.troubleBegan(at);
  const criticalAt =
    reader.looks.find((look) => began < look.at && look.verdict?.status === 'critical')?.at ?? Infinity;
  return world.actionsBetween(began, at).some((action) => {
    if (action.kind !== 'acknowledge') return false;
    const status = reader.knownBefore(action.at).at(-1)?.verdict?.status;
    const wasMuted = overlaps(world.silences(group, false), action.at - world.pollMs, action.at);
    const wasWaiting = criticalAt <= action.at && action.at <= criticalAt + 2 * world.pollMs;
    return wasWaiting || (wasMuted && (status === 'critical' || status === 'lost'));
  });
}

function changedSuddenly(
  { world, group, topic }: ReaderHistory,
  { at, cause }: TrueLoss,
  since: number,
): boolean {
  const concerns = (action: Action): boolean =>
    ('group' in action && action.group === group) || ('topic' in action && action.topic === topic);
  // A new write rate takes the span of the recent rate to show in full.
  const ratesSince = cause === 'retention.bytes' ? since - world.stallMs : Infinity;
  return (
    world
      .actionsBetween(since, at)
      .some((action) => concerns(action) && CHANGES_THE_OUTLOOK.includes(action.kind)) ||
    world.actionsBetween(ratesSince, at).some((action) => concerns(action) && action.kind === 'write-rate')
  );
}
