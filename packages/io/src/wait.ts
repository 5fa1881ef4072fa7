/**
 * The work's result, or null if the time runs out or `stop` is aborted first. The work itself goes on.
 * Timers are monotonic, so a step of the wall clock does not change the wait.
 */
export async function waitAtMost<Result>(
  ms: number,
  work: Promise<Result>,
  stop?: AbortSignal,
): Promise<Result | null> {
  let giveUp = (): void => {};
  const givenUp = new Promise<null>((resolve) => {
    giveUp = () => resolve(null);
  });
  const timer = setTimeout(giveUp, ms);
  if (stop?.aborted) giveUp();
  stop?.addEventListener('abort', giveUp);
  try {
    return await Promise.race([work, givenUp]);
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener('abort', giveUp);
  }
}
