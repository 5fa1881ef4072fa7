import type { Hold, HoldStep, Raise } from '@tideline/core';
import { printable } from '@tideline/core';
import { storedTime } from '../alerts/rows';
import { insertRows } from '../database/bulk';
import type { Sql } from '../database/database';
import { HOLD, RAISE } from '../records/raises';
import { readEach } from '../records/record';
import { rowOf, toHold, toRaise } from './rows';

export interface OpenRaises {
  raises: Raise[];
  holds: Hold[];
}

export interface RaiseBatch extends OpenRaises {
  steps: HoldStep[];
}

/** Oldest first. */
export async function loadOpenRaises(sql: Sql, cluster: string): Promise<OpenRaises> {
  const where = 'WHERE "endedAt" IS NULL AND "cluster" = ? ORDER BY "openedAt", "id"';
  const raises = await sql.query<Parameters<typeof toRaise>[0]>(
    `SELECT "id", "data", "permanentBy" FROM "Raise" ${where}`,
    [cluster],
  );
  const holds = await sql.query<Parameters<typeof toHold>[0]>(
    `SELECT "id", "data", "releaseAskedBy" FROM "Hold" ${where}`,
    [cluster],
  );
  return { raises: readEach(raises, toRaise), holds: readEach(holds, toHold) };
}

/** Saving it twice changes nothing. */
export async function saveRaiseBatch(tx: Sql, { raises, holds, steps }: RaiseBatch): Promise<void> {
  await insertRows(
    tx,
    'Raise',
    raises.map((raise) => rowOf(raise, RAISE.write(raise))),
    ['id'],
  );
  await insertRows(
    tx,
    'Hold',
    holds.map((hold) => rowOf(hold, HOLD.write(hold))),
    ['id'],
  );
  for (const { at, hold, operation, message } of steps) {
    const data = {
      at: storedTime(at),
      author: 'Tideline',
      address: 'agent',
      operation,
      subject: `${hold.id}: ${printable(message)}`,
    };
    if ((await tx.prisma.change.count({ where: data })) === 0) await tx.prisma.change.create({ data });
  }
}
