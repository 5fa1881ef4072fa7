import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';

/** By id, those that are no longer watched too. */
export async function clusterNames(sql: Sql): Promise<Map<number, string>> {
  const rows = await sql.prisma.cluster.findMany({ select: { id: true, name: true } });
  return new Map(rows.map(({ id, name }) => [id, fromStoredText(name)]));
}

export function compareNames(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
