import type { Hold, Raise } from '@tideline/core';
import { ConflictError, newHold } from '@tideline/core';
import { idForRequest } from '../alerts/rows';
import { insertRows } from '../database/bulk';
import type { Sql } from '../database/database';
import { toStoredText } from '../database/text';
import { assertPolled } from '../read/staleness';
import { HOLD } from '../records/raises';
import type { SubscriptionDetail } from '../types/current';
import { listHolds, readHold, readRaise } from './lists';
import { rowOf } from './rows';

/** One that has ended stays as it is. */
export async function markPermanent(
  sql: Sql,
  id: string,
  author: string,
  now: number,
): Promise<Raise | null> {
  await sql.prisma.raise.updateMany({
    where: { id: toStoredText(id), endedAt: null, permanentBy: null },
    data: { permanentBy: toStoredText(author) },
  });
  return readRaise(sql, id, now);
}

/** A request with a `requestId` makes one hold, however often it is sent. */
export async function requestHold(
  sql: Sql,
  detail: SubscriptionDetail,
  asked: NonNullable<Hold['asked']>,
  now: number,
  requestId?: string,
): Promise<Hold> {
  const id = idForRequest(requestId);
  const earlier = await readHold(sql, id);
  if (earlier) return earlier;
  const hold = newHold(detail, asked, id, now);
  assertPolled(detail.cluster, now, 'A hold');
  const { items } = await listHolds(sql, {
    cluster: hold.cluster,
    topic: hold.topic,
    ended: false,
    limit: 10,
  });
  const waiting = items.find((other) => other.state === 'requested' && other.asked);
  if (waiting)
    throw new ConflictError(
      `${waiting.asked?.author} has just asked for a hold on ${hold.topic}. Wait for its outcome.`,
    );
  await insertRows(sql, 'Hold', [rowOf(hold, HOLD.write(hold))]);
  return hold;
}

/** The agent checks again that it is safe, and waits until it is. */
export async function askRelease(sql: Sql, id: string, author: string): Promise<Hold | null> {
  const hold = await readHold(sql, id);
  if (!hold) return null;
  if (hold.state !== 'active' && hold.state !== 'requested')
    throw new ConflictError(`The hold does not stand. ${hold.summary}`);
  if (hold.waitsFor !== null) throw new ConflictError(`A release is not safe yet. ${hold.waitsFor}`);
  await sql.prisma.hold.updateMany({
    where: { id: hold.id },
    data: { releaseAskedBy: toStoredText(author) },
  });
  return { ...hold, releaseAskedBy: author };
}
