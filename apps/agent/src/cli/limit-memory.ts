import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // On a large machine the heap would grow to four times what is alive before it is collected. At 50, polls are
  // about a tenth faster, but 10,000 partitions pass their 320 MB.
  '--heap-growing-percent=20',
  // Much that a poll makes lasts for that poll. Taken for lasting, it would be left to the slow collections.
  '--no-allocation-site-pretenuring',
  // Recompiling Prisma's WebAssembly for speed takes memory, and a poll's statements do not pass through it.
  '--no-wasm-dynamic-tiering',
  '--no-wasm-tier-up',
  // V8 hands memory back between polls with up to three full collections, of which the first frees nearly all.
  process.versions.node.startsWith('20.') ? '--memory-reducer-single-gc' : '--memory-reducer-gc-count=1',
];

/** Set here because `NODE_OPTIONS` refuses these flags, and not every system lets a `#!` line carry any. */
export function limitMemory(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
