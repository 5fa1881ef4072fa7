import { setFlagsFromString } from 'node:v8';

/**
 * On a large machine the heap would grow to four times what is alive before it is collected. The agent gets more room,
 * or every poll of a large cluster would pay for a full collection.
 */
const HEAP_GROWTH_PERCENT = { agent: 50, web: 20 };

const FLAGS = [
  // Much that a poll makes lasts for that poll. Taken for lasting, it would be left to the slow collections.
  '--no-allocation-site-pretenuring',
  // Recompiling Prisma's WebAssembly for speed takes memory, and a poll's statements do not pass through it.
  '--no-wasm-dynamic-tiering',
  '--no-wasm-tier-up',
  // V8 hands memory back between polls with up to three full collections, of which the first frees nearly all.
  process.versions.node.startsWith('20.') ? '--memory-reducer-single-gc' : '--memory-reducer-gc-count=1',
];

/** Set here because `NODE_OPTIONS` refuses these flags, and not every system lets a `#!` line carry any. */
export function limitMemory(role: 'agent' | 'web'): void {
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT[role]}`);
  for (const flag of FLAGS) setFlagsFromString(flag);
}
