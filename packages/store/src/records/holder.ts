import { z } from 'zod';
import { unlessDamaged } from '../codec/bytes';
import { json, number, text, textOrNull } from './record';

const holder = z.object({
  host: text,
  /** Containers can share a host name without seeing each other's processes. */
  pidNamespace: textOrNull,
  pid: number,
  startedAt: number,
  id: text,
});
export type Holder = z.infer<typeof holder>;

const HOLDER = json('Cluster', holder);

/** Null for a damaged one, whose lease runs out like any other. */
export function readHolder(stored: string): Holder | null {
  return unlessDamaged(() => HOLDER.read(stored, 'of the lease'));
}
