import { randomBytes } from 'node:crypto';

/** Safe in a URL, a header and a command line. */
export function newId(): string {
  return randomBytes(10).toString('hex');
}

export function optionalTime(value: bigint | null): number | null {
  return value === null ? null : Number(value);
}

/** Times may carry a fraction of a millisecond, which an integer column refuses. */
export function storedTime(at: number): bigint {
  return BigInt(Math.floor(at));
}
