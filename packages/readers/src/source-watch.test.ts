import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { READ_TIMEOUT_MS, SourceWatch } from './source-watch';

const WAIT_MS = 800;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Its readings are numbered, and take as long as `takesMs` says when they begin. */
function stageSource(takesMs: number) {
  const source = {
    name: 'lake',
    takesMs,
    reads: 0,
    async read() {
      const readers = [{ name: String(++source.reads) }];
      await new Promise((resolve) => source.takesMs < Infinity && setTimeout(resolve, source.takesMs));
      return { readers, notes: [], error: null };
    },
  };
  const watch = new SourceWatch(source);
  /** What a poll got and how long it waited. The next is 30 seconds later. */
  async function poll() {
    const startedAt = performance.now();
    const taken = watch
      .take(WAIT_MS)
      .then(({ readers, error }) => [readers[0]?.name ?? error, performance.now() - startedAt]);
    await vi.advanceTimersByTimeAsync(30_000);
    return taken;
  }
  return { source, poll };
}

test('a quick source is read in the poll, and a slow one serves the next without being waited for again', async () => {
  const { source, poll } = stageSource(10);
  expect(await poll()).toEqual(['1', 10]);
  source.takesMs = 5000;
  expect([await poll(), await poll(), await poll()]).toEqual([
    ['it has not answered yet', WAIT_MS],
    ['2', 0],
    ['3', 0],
  ]);
  source.takesMs = 10;
  for (let read = 4; read < 14; read++) expect(await poll()).toEqual([String(read), 0]);
  expect(await poll()).toEqual(['15', 10]);
});

test('a source that hangs for good is asked once, and never gives an old reading again', async () => {
  const { source, poll } = stageSource(10);
  await poll();
  source.takesMs = Infinity;
  await poll();
  await vi.advanceTimersByTimeAsync(READ_TIMEOUT_MS);
  expect([await poll(), await poll()]).toEqual([
    ['no answer within 1m', 0],
    ['no answer within 1m', 0],
  ]);
  expect(source.reads).toBe(2);
});

test('a source that answers only now and then stays at fault, and one that is back from an outage does not', async () => {
  async function errorsOf(answers: string) {
    const left = [...answers];
    const read = async () => ({ readers: [], notes: [], error: left.shift() === '+' ? null : 'down' });
    const watch = new SourceWatch({ name: 'lake', read });
    let errors = '';
    while (left.length > 0) {
      errors += (await watch.take(WAIT_MS)).error === null ? '+' : '-';
      await vi.advanceTimersByTimeAsync(30_000);
    }
    return errors;
  }
  expect(await errorsOf('----+----+----+----+')).toBe('----+---------------');
  expect(await errorsOf('------------++++++++')).toBe('------------++++++++');
  expect(await errorsOf('+++-+++++-+++++-++++')).toBe('+++-+++++-+++++-++++');
});
