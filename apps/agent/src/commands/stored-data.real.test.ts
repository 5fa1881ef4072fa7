import { join } from 'node:path';
import { openStore } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { runTideline } from '@tideline/tooling';
import { expect, it } from 'vitest';
import { SimulatedWatch } from '../testing/simulated-watch';

it('gives the commits from before a loss, after its cluster is forgotten too', async (test) => {
  const folder = temporaryFolder(test);
  const database = `file:${join(folder, 'tideline.db')}`;
  const ask = (...words: string[]) => runTideline([...words, '--database', database]);
  const watch = await SimulatedWatch.start(test);
  const topic = watch.addBacklog('billing');
  const agent = await watch.startAgent(database);
  await watch.sent(1);
  topic.deleteRecords(0, 40);
  const losses = async () => (await agent.store.losses.incidents({ limit: 10 })).items;
  await watch.until('the loss', async () => (await losses()).length > 0);
  const [loss] = await losses();
  await agent.stop();

  expect(await ask('forget', 'default')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Forgot default/),
  });
  expect(await ask('commits', '--loss', loss!.id)).toMatchObject({ code: 0, stdout: 'billing,0,0\n' });
  expect(await ask('commits', '--loss', 'other')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/no loss with the id/),
  });
  const store = await openStore(database);
  test.onTestFinished(() => store.close());
  expect(await store.current.clusters()).toEqual([]);
  expect((await store.alerts.list({ state: 'firing', limit: 10 })).items).toEqual([]);
});
