import { startPostgres } from '@tideline/store/testing';
import { runTideline } from '@tideline/tooling';
import { expect, onTestFinished, test } from 'vitest';
import { copyOfFixture, expectReadsWhole, FIXTURES, openForTest } from './reads-whole';

test.each(FIXTURES)('what %s stored is moved to PostgreSQL, and read back whole', async (fixture) => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const url = await server.createDatabase();
  const moved = await runTideline(['move', '--database', copyOfFixture(fixture)], {
    env: { TIDELINE_MOVE_TO: url },
  });
  expect(moved).toMatchObject({ code: 0, stderr: '' });
  expect(moved.stdout).toMatch(/\d+% {2}Series: \d+ copied and checked\n.*^100% .*^Moved [\d,]+ rows/ms);
  expect(moved.stdout).not.toContain(new URL(url).password);
  await expectReadsWhole(await openForTest(url), fixture);
});
