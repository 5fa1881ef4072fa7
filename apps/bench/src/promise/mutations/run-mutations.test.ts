import { expect, test } from 'vitest';
import { editedSource, type SourceEdit } from '../../harness/bundle';
import { runMutations } from './run-mutations';
import { MUTATIONS } from './table';

async function outcomeOf(edit: SourceEdit): Promise<{ passed: boolean; line: string | undefined }> {
  const lines: string[] = [];
  const search = { seeds: [1], processes: 1 };
  const passed = await runMutations([{ name: 'Trial', promise: 2, edit }], search, (line) =>
    lines.push(line),
  );
  return { passed, line: lines[0] };
}

test.each(MUTATIONS)('the source still has the place for: $name', ({ edit }) => {
  expect(() => editedSource(edit)).not.toThrow();
});

test('a mutation that changes nothing survives', async () => {
  const find = 'export async function writeRecords';
  expect(await outcomeOf({ file: 'packages/store/src/write/records.ts', find, put: find })).toEqual({
    passed: false,
    line: expect.stringMatching(/^SURVIVED {2}Trial/),
  });
});

test('a mutation of a file that the simulation does not run fails', async () => {
  expect(await outcomeOf({ file: 'vitest.config.ts', find: "name: 'quick',", put: '' })).toEqual({
    passed: false,
    line: 'FAILED    Trial: vitest.config.ts is not part of the bundle.',
  });
});
