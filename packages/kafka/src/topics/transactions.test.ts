import { expect, it } from 'vitest';
import { ScriptedCluster } from '../testing/scripted-cluster';

it('asks for the transaction log by name until it exists, and never after', async () => {
  const cluster = await ScriptedCluster.start();
  const seen: [boolean, number][] = [];
  for (const exists of [false, true, false]) {
    if (exists) cluster.topics.set('__transaction_state', 1);
    else cluster.topics.delete('__transaction_state');
    cluster.first.received.length = 0;
    seen.push([(await cluster.read()).transactionsPossible, cluster.first.count('Metadata')]);
  }
  expect(seen).toEqual([
    [false, 2],
    [true, 1],
    [true, 1],
  ]);
});

it('does not rule transactions out on a service that hides the commit log too', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.topics.delete('__consumer_offsets');
  expect((await cluster.read()).transactionsPossible).toBe(true);
});

it('does not rule transactions out on a service that shows the commit log but keeps them elsewhere', async () => {
  const cluster = await ScriptedCluster.start();
  cluster.brokerSettings.delete('transaction.state.log.num.partitions');
  expect((await cluster.read()).transactionsPossible).toBe(true);
});
