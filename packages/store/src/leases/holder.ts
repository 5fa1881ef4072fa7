import { randomUUID } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { type Holder, readHolder } from '../records/holder';

function pidNamespace(): string | null {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return null;
  }
}

export function newHolder(): string {
  const holder: Holder = {
    host: hostname(),
    pidNamespace: pidNamespace(),
    pid: process.pid,
    startedAt: performance.timeOrigin,
    id: randomUUID(),
  };
  return JSON.stringify(holder);
}

export function describeHolder(stored: string): string {
  const holder = readHolder(stored);
  return holder ? `${holder.host}:${holder.pid}` : 'unknown';
}

/** True only for a process of this machine that has ended, so that a restart need not wait out its lease. */
export function isDead(stored: string): boolean {
  const holder = readHolder(stored);
  if (!holder || holder.host !== hostname() || holder.pidNamespace !== pidNamespace()) return false;
  if (holder.pid === process.pid) return holder.startedAt !== performance.timeOrigin;
  try {
    process.kill(holder.pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
