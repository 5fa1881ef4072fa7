import { DAY } from '@tideline/core';
import type { Store } from '@tideline/store';
import { FIRST_POLL_AT, UPGRADE_AT } from './story';

const cluster = 'default';
const page = { limit: 1000 };

/** What the store gives of each of its tables at the end of the story, as JSON. The clock must stand at `UPGRADE_AT`. */
export async function readBack(store: Store): Promise<string> {
  const { current, history, alerts, access } = store;
  const listed = (await alerts.list(page)).items;
  const pending = await alerts.outbox.pending([cluster]);
  const messages = await alerts.outbox.notifications(pending.map(({ id }) => id));
  const everything = {
    report: await current.report(),
    subscriptions: await current.subscriptions({ ...page, sort: 'status' }),
    topics: await current.topics(page),
    // Single polls, hours and days each have their own rows.
    charts: await Promise.all([0, 30 * DAY, 500 * DAY].map((ms) => chartsSince(store, FIRST_POLL_AT - ms))),
    polls: await history.polls({ cluster, ...page }),
    events: await history.events(page),
    losses: await store.losses.incidents(page),
    alerts: await Promise.all(listed.map(({ id }) => alerts.get(id))),
    openAlerts: (await alerts.loadOpen(cluster)).sort(byId),
    messages: messages.sort(byId),
    decisions: await alerts.loadDecisions(UPGRADE_AT),
    retirements: await alerts.retirements(),
    channels: await alerts.channels(),
    session: await access.session('hash', UPGRADE_AT),
    attempts: await access.countAttempt('address', UPGRADE_AT, DAY),
    changes: await access.changes(page),
  };
  return JSON.stringify(everything, (_, value) => (typeof value === 'bigint' ? `${value}n` : value));
}

function byId(a: { id: string }, b: { id: string }): number {
  return a.id.localeCompare(b.id);
}

function chartsSince({ charts }: Store, from: number): Promise<unknown[]> {
  const range = { from, to: UPGRADE_AT };
  const key = { cluster, topic: 'orders', group: 'recovered', broker: 1, path: '/var/lib/kafka/data' };
  return Promise.all([
    charts.subscription(key, range),
    charts.topic(key, range),
    charts.partitions(key, range),
    charts.volume(key, range),
    charts.cluster(cluster, range),
  ]);
}
