import type { Sql } from '../database/database';

/** With a cluster's id, the advisory lock that marks a PostgreSQL session as inside a fenced transaction. */
const LOCK_CLASS = 0x54494445;

export async function markFence(tx: Sql, clusterId: number): Promise<void> {
  if (tx.dialect !== 'postgresql') return;
  await tx.execute(`SELECT pg_advisory_xact_lock_shared(${LOCK_CLASS}, ?::int)`, [clusterId]);
}

/** The cluster's fenced sessions. One is `working` if it has begun or ended a statement lately. */
const FENCED = `SELECT l.pid, abs(extract(epoch FROM clock_timestamp() - a.state_change)) * 1000 < ? AS "working"
  FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
  WHERE l.locktype = 'advisory' AND l.classid = ${LOCK_CLASS} AND l.objid::bigint = ? AND l.objsubid = 2
    AND a.datname = current_database()`;

/**
 * Finds and ends sessions in one statement. Behind a pooler, a session that was found earlier may by now serve
 * someone else. Gives whether any is working.
 */
async function endFenced(
  sql: Sql,
  clusterId: number,
  silenceMs: number,
  condition: string,
): Promise<boolean> {
  if (sql.dialect !== 'postgresql') return false;
  const sessions = await sql.query<{ working: boolean | null }>(
    `WITH fenced AS (${FENCED})
     SELECT "working", CASE WHEN ${condition} THEN pg_terminate_backend(pid) END AS "ended" FROM fenced`,
    [silenceMs, clusterId],
  );
  return sessions.some(({ working }) => working);
}

/**
 * Ends the sessions of a holder that froze in mid-transaction, which would keep its row locks for as long as it is
 * frozen. False if one is only slow: it has sent a statement within `silenceMs`.
 */
export async function clearFence(sql: Sql, clusterId: number, silenceMs: number): Promise<boolean> {
  return !(await endFenced(sql, clusterId, silenceMs, 'NOT EXISTS (SELECT FROM fenced WHERE "working")'));
}

/** Ends the holder's own sessions whose connections it gave up. The server may never have heard, and keeps their locks. */
export async function endAbandonedSessions(sql: Sql, clusterId: number, silenceMs: number): Promise<void> {
  await endFenced(sql, clusterId, silenceMs, 'NOT "working"');
}
