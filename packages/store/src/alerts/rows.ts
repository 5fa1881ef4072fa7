import { createHash, randomBytes } from 'node:crypto';

/** Safe in a URL, a header and a command line. */
export function newId(): string {
  return randomBytes(10).toString('hex');
}

/** Looks like any other id, and is the same whenever the same words are given. */
export function idFrom(...words: string[]): string {
  return createHash('sha256').update(JSON.stringify(words)).digest('hex').slice(0, 20);
}

/** A request that is sent again, because its answer was lost, names the row that it made the first time. */
export function idForRequest(requestId: string | undefined): string {
  return requestId === undefined ? newId() : idFrom(requestId);
}

export function optionalTime(value: bigint | null): number | null {
  return value === null ? null : Number(value);
}

/** Times may carry a fraction of a millisecond, which an integer column refuses. */
export function storedTime(at: number): bigint {
  return BigInt(Math.floor(at));
}
