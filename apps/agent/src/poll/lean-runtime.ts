import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** On a large machine V8 lets the heap grow to four times what is alive before it collects. */
const TIGHT_HEAP = '--heap-growing-percent=20';
/** Room for one poll, whose garbage is collected after it. */
const ROOMY_HEAP = '--heap-growing-percent=60';
/**
 * What a poll leaves alive lies scattered among its garbage. Left there, it pins a quarter of the heap in gaps that
 * are too small to use. With this flag a collection also empties a few of the sparsest pages.
 */
const COMPACTING = '--optimize-for-size';
const NOT_COMPACTING = '--no-optimize-for-size';
/** Without it a busy heap overshoots its limit by half. */
const WORKING = '--incremental-marking';
/** V8 then cannot start collections of its own in an idle process, which would repeat ours at five times the cost. */
const IDLE = '--no-incremental-marking';

const V8_FLAGS = [
  TIGHT_HEAP,
  IDLE,
  '--expose-gc',
  // No object of a poll outlives the collection after it. V8 would forget their shapes, and the code made for them.
  '--retain-maps-for-n-gc=1000000',
  // Optimising Prisma's WebAssembly takes about 50 MB, and a poll's statements do not pass through it.
  '--no-wasm-dynamic-tiering',
  '--no-wasm-tier-up',
];

/** V8 would let a poll's burst of allocation take it to 32 MiB or more. */
const YOUNG_GENERATION_BYTES = 16 * 2 ** 20;
/** Small clusters leave less, and many of their polls share one collection. */
const GARBAGE_WORTH_COLLECTING_BYTES = 16 * 2 ** 20;

let collect: (() => void) | null = null;
let aliveBytes = 0;
/** Several clusters share the process. */
let tasksAtWork = 0;

/**
 * Its size can be capped only on the command line; at run time it can just be told whether to grow. It must, since V8
 * shrinks it between polls, and a poll in the smallest one takes a fifth longer.
 */
function capYoungGeneration(): void {
  let growing: boolean | null = null;
  const adjust = (): void => {
    const young = getHeapSpaceStatistics().find((space) => space.space_name === 'new_space');
    const hasRoom = (young?.space_size ?? 0) < YOUNG_GENERATION_BYTES;
    if (hasRoom !== growing) setFlagsFromString(`--semi-space-growth-factor=${hasRoom ? 2 : 1}`);
    growing = hasRoom;
  };
  adjust();
  new PerformanceObserver(adjust).observe({ entryTypes: ['gc'] });
}

/** Trades a little time for half of the agent's memory. Call it before the database is opened. */
export function keepMemoryLean(): void {
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
  capYoungGeneration();
  collect = runInNewContext('gc');
}

/** For polls and their upkeep. Outside of them a lean process counts as idle. */
export async function whileWorking<Result>(work: () => Promise<Result>): Promise<Result> {
  if (!collect) return work();
  if (tasksAtWork++ === 0) setFlagsFromString(WORKING);
  try {
    return await work();
  } finally {
    if (--tasksAtWork === 0) setFlagsFromString(IDLE);
  }
}

/**
 * In a lean process. It takes half as long as the collections that V8 would otherwise start amid the next poll.
 * A closure loses its optimised code here, so what runs for every partition uses loops and named functions.
 */
export function collectBetweenPolls(): void {
  if (!collect || getHeapStatistics().used_heap_size - aliveBytes < GARBAGE_WORTH_COLLECTING_BYTES) return;
  // V8 sets its next limit as it collects.
  setFlagsFromString(`${ROOMY_HEAP} ${COMPACTING}`);
  collect();
  setFlagsFromString(`${TIGHT_HEAP} ${NOT_COMPACTING}`);
  aliveBytes = getHeapStatistics().used_heap_size;
}
