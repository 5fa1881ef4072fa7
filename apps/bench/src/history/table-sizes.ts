import { DAY, DEFAULT_HISTORY_SETTINGS, HOUR } from '@tideline/core';
import type { Store } from '@tideline/store';

/** Once the default periods are full. */
export type ProjectedBytes = Record<'detail' | 'hourly' | 'daily', number>;

const SIZE_OF_TABLES = {
  sqlite: `SELECT sum(d.pgsize) AS bytes FROM dbstat d JOIN sqlite_master m ON m.name = d.name
    WHERE m.tbl_name LIKE ?`,
  postgresql: `SELECT CAST(sum(pg_total_relation_size(oid)) AS BIGINT) AS bytes FROM pg_class
    WHERE relkind = 'r' AND relname LIKE ?`,
};

/** With their indexes and the unused space in their pages. */
async function tableBytes({ db }: Store, pattern: string): Promise<number> {
  const [row] = await db.query<{ bytes: number | null }>(SIZE_OF_TABLES[db.dialect], [pattern]);
  if (!row?.bytes) throw new Error(`No table is named like ${pattern}.`);
  return row.bytes;
}

/** Of a store that holds so many sealed hours, all within one day. */
export async function historyBytes(
  store: Store,
  hours: number,
): Promise<{ total: number; projected: ProjectedBytes }> {
  const detail = (await tableBytes(store, 'Chunk')) + (await tableBytes(store, 'Poll'));
  const rollups = await tableBytes(store, '%Rollup');
  const { detailMs, hourlyMs, dailyMs } = DEFAULT_HISTORY_SETTINGS;
  const perPeriod = rollups / (hours + 1);
  return {
    total: detail + rollups + (await tableBytes(store, 'Series')),
    projected: {
      detail: (detail / hours) * (detailMs / HOUR),
      hourly: perPeriod * (hourlyMs / HOUR),
      daily: perPeriod * (dailyMs / DAY),
    },
  };
}
