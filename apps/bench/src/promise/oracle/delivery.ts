import type { Alert } from '@tideline/core';
import { type Circumstances, overlaps } from './circumstances';
import type { Judge } from './judgement';
import { subjectOf } from './messages';

const promise = 'A page reaches someone';

export function checkDelivery(world: Circumstances, judge: Judge): void {
  checkDelays(world, judge);
  for (const alert of world.trace.alerts) checkArrival(world, alert, judge);
  const stored = new Set(world.trace.alerts.map(({ id }) => id));
  for (const { alertId, subject, at, createdAt } of world.mentions) {
    if (alertId === null || overlaps(world.forgotten, createdAt, at)) continue;
    judge.expect(stored.has(alertId), {
      promise,
      at,
      subject,
      what: 'an alert that was sent is not in the database',
    });
  }
}

function checkDelays(world: Circumstances, judge: Judge): void {
  for (const { isPage, at, createdAt, channel, subject, wasStalled } of world.mentions) {
    const down = [
      ...world.agentDown,
      ...world.forgotten,
      ...world.receiverTrouble(channel, ['hangs', 'refuses']),
    ];
    if (!isPage || wasStalled || overlaps(down, createdAt, at)) continue;
    const what = `a page took ${Math.round((at - createdAt) / 1000)} s to reach the ${channel}`;
    judge.expect(at - createdAt <= 2 * world.attemptMs, { promise, at, subject, what });
  }
}

/** An alert that pages, and that nobody has dealt with, has reached some receiver as long as one works. */
function checkArrival(world: Circumstances, alert: Alert, judge: Judge): void {
  const { trace } = world;
  if (!alert.pages || alert.firedAt === null) return;
  const from = alert.worsenedAt + trace.plan.clockBehindMs;
  const by = from + 2 * world.stallMs + 2 * world.attemptMs;
  const endedAt = alert.resolvedAt === null ? trace.endAt : alert.resolvedAt + trace.plan.clockBehindMs;
  const isDealtWith =
    alert.acknowledgement !== null ||
    trace.actions.some((action) => action.kind === 'silence' && action.group === alert.group);
  const noReceiver = trace.plan.channels === 'chat-only' ? world.receiverTrouble('chat') : [];
  if (by > endedAt || isDealtWith || overlaps([...world.agentDown, ...noReceiver], from, by)) return;
  const subject = alert.kind === 'blind' ? 'blind' : subjectOf(alert);
  const firedAt = alert.firedAt + trace.plan.clockBehindMs;
  const arrived = world.mentions.some(
    (mention) => mention.subject === subject && mention.isPage && firedAt <= mention.at && mention.at <= by,
  );
  judge.expect(arrived, {
    promise,
    at: by,
    subject,
    what: `a ${alert.kind} alert that pages reached nobody`,
  });
}
