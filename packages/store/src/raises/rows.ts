import type { Hold, Raise } from '@tideline/core';
import { storedTime } from '../alerts/rows';
import type { SqlRow } from '../database/bulk';
import { fromStoredText } from '../database/text';
import { HOLD, RAISE } from '../records/raises';

export function toRaise(row: { id: string; data: string; permanentBy: string | null }): Raise {
  return { ...RAISE.read(row.data, row.id), permanentBy: row.permanentBy && fromStoredText(row.permanentBy) };
}

export function toHold(row: { id: string; data: string; releaseAskedBy: string | null }): Hold {
  return {
    ...HOLD.read(row.data, row.id),
    releaseAskedBy: row.releaseAskedBy && fromStoredText(row.releaseAskedBy),
  };
}

/** Without the column that people write. */
export function rowOf({ id, cluster, topic, openedAt, endedAt }: Raise | Hold, data: string): SqlRow {
  return {
    id,
    cluster,
    topic,
    openedAt: storedTime(openedAt),
    endedAt: endedAt === null ? null : storedTime(endedAt),
    data,
  };
}
