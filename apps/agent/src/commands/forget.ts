import { type Channel, type Delivery, printable, UserError } from '@tideline/core';
import type { Store } from '@tideline/store';
import type { Command } from 'commander';
import { everyItem } from '../alerting/commands/options';
import { configOf, DATABASE_FLAGS, withSettings } from '../cli/settings';
import { print } from '../cli/terminal';
import { withStore } from '../cli/with-store';

export function addForgetCommand(program: Command): void {
  const forget = program
    .command('forget')
    .description('take a cluster that is no longer watched off the dashboard, and end its alerts')
    .argument('<CLUSTER>', "the cluster's name");
  withSettings(forget, [...DATABASE_FLAGS, 'webhook']).action(async (cluster: string) => {
    const config = configOf(forget);
    await withStore(config, async (store) => {
      const lease = (await store.leases.list()).find((one) => one.cluster === cluster);
      if (!lease) throw new UserError(`the database has no cluster named ${cluster}`);
      const { ATTEMPT_TIMEOUT_MS } = await import('@tideline/notify');
      const startedAt = Date.now();
      if (!(await store.forgetCluster(cluster, ATTEMPT_TIMEOUT_MS))) {
        throw new UserError(
          `an agent still watches ${cluster} (${lease.holder}); remove it from that config first`,
        );
      }
      print(`Forgot ${cluster}. Its history and losses stay.`);
      await tellChannels(store, cluster, config.alerting.channels, startedAt);
    });
  });
}

async function tellChannels(
  store: Store,
  cluster: string,
  channels: readonly Channel[],
  since: number,
): Promise<void> {
  const { sendEnds } = await import('../alerting/send-ends');
  await sendEnds(store.alerts.outbox, cluster, channels);
  const endsThatAre = async (state: Delivery['state']): Promise<Delivery[]> =>
    (await everyItem((page) => store.alerts.deliveries({ state, ...page }))).filter(
      (delivery) => delivery.cluster === cluster && delivery.reason === 'resolved',
    );
  const waiting = await endsThatAre('pending');
  const refused = (await endsThatAre('failed')).filter(({ lastAttemptAt }) => (lastAttemptAt ?? 0) >= since);
  printByChannel('Refused by', refused);
  printByChannel('Still waiting for', waiting);
  if (waiting.length > 0)
    print(
      'A running agent that has the channel sends what waits. So does this command, given such a --config.',
    );
  else if (refused.length === 0) print('No message about the end of its alerts is waiting.');
}

function printByChannel(what: string, ends: readonly Delivery[]): void {
  for (const name of new Set(ends.map(({ channel }) => channel))) {
    const own = ends.filter(({ channel }) => channel === name);
    const error = own.find((end) => end.error !== null)?.error;
    const count = own.length === 1 ? '1 message' : `${own.length} messages`;
    print(printable(`${what} ${name}: ${count} about the end of its alerts${error ? ` (${error})` : ''}.`));
  }
}
