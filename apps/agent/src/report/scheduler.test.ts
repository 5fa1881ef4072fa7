import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, loadConfig } from '@tideline/config';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '@tideline/core';
import { SimulatedCluster, waitFor } from '@tideline/lab';
import type { Receiver, Responder } from '@tideline/notify/testing';
import { DatabaseError, openStore, type Store } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { pino } from 'pino';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Outbox } from '../alerting/outbox';
import { receiving } from '../alerting/testing/rig';
import { Agent } from '../poll/agent';
import { ReportScheduler } from './scheduler';

/** 08:00 in Berlin. */
const MONDAY = Date.parse('2026-03-02T07:00Z');
const EVERY_MONDAY = { every: 'Monday 08:00', zone: 'Europe/Berlin', channels: ['ops'] };

class Installation {
  private readonly directory = temporaryFolder();
  private aheadMs = 0;

  constructor(readonly receiver: Receiver) {
    const realNow = Date.now.bind(Date);
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + this.aheadMs);
    onTestFinished(() => clock.mockRestore());
  }

  static async at(now: number, respond?: Responder): Promise<Installation> {
    return new Installation(await receiving(respond)).setClock(now);
  }

  setClock(now: number): this {
    this.aheadMs += now - Date.now();
    return this;
  }

  config(file: object = {}): Config {
    const channels = ['ops', 'boss'].map((name) => ({ name, type: 'webhook', url: this.receiver.url }));
    const whole = { channels, reports: [EVERY_MONDAY], publicUrl: 'http://tideline.example', ...file };
    writeFileSync(join(this.directory, 'tideline.yaml'), JSON.stringify(whole));
    return loadConfig({ config: 'tideline.yaml' }, { directory: this.directory, env: {} });
  }

  /** Each agent has a connection of its own. */
  async connect(): Promise<Store> {
    const store = await openStore(`file:${join(this.directory, 'test.db')}`);
    onTestFinished(() => store.close());
    return store;
  }

  /** Gives a function that sets the clock, lets a scheduler look, and counts every report so far. */
  async scheduler(config = this.config()): Promise<(now: number, next?: Config) => Promise<number>> {
    const store = await this.connect();
    const scheduler = new ReportScheduler(store);
    await scheduler.queueWhatIsDue(config);
    return async (now, next = config) => {
      this.setClock(now);
      await scheduler.queueWhatIsDue(next);
      return (await store.alerts.deliveries({ limit: 100 })).items.length;
    };
  }
}

describe('a report is put in the outbox', () => {
  test('at its time, and not for a time that passed before it was asked for', async () => {
    const countAt = await (await Installation.at(MONDAY - 3 * DAY)).scheduler();
    expect(await countAt(MONDAY - MINUTE)).toBe(0);
    expect(await countAt(MONDAY)).toBe(1);
    expect(await countAt(MONDAY + 6 * DAY)).toBe(1);
    expect(await countAt(MONDAY + WEEK)).toBe(2);
  });

  test('once by several agents, and not again after a restart', async () => {
    const site = await Installation.at(MONDAY - HOUR);
    const agents = [await site.scheduler(), await site.scheduler(), await site.scheduler()];
    await Promise.all(agents.map((countAt) => countAt(MONDAY + SECOND)));
    expect(await (await site.scheduler())(MONDAY + HOUR)).toBe(1);
  });

  test('late by an agent that was down at its time, and only the latest of several', async () => {
    const site = await Installation.at(MONDAY - HOUR);
    await site.scheduler();
    site.setClock(MONDAY + 2 * WEEK + DAY);
    expect(await (await site.scheduler())(Date.now())).toBe(1);
  });

  test('once when the clock jumps over its time, back, and over it again', async () => {
    const countAt = await (await Installation.at(MONDAY - HOUR)).scheduler();
    const counts: number[] = [];
    for (const offset of [HOUR, -MINUTE, SECOND, -2 * DAY, HOUR, WEEK])
      counts.push(await countAt(MONDAY + offset));
    expect(counts).toEqual([1, 1, 1, 1, 1, 2]);
  });

  test('on time after a first start with a clock that was a year ahead', async () => {
    const countAt = await (await Installation.at(MONDAY + 365 * DAY)).scheduler();
    expect([await countAt(MONDAY - HOUR), await countAt(MONDAY)]).toEqual([0, 1]);
  });

  test('by a changed schedule only from then on, even one that was there before', async () => {
    const site = await Installation.at(MONDAY - 2 * DAY);
    const countAt = await site.scheduler();
    const fridays = site.config({ reports: [{ ...EVERY_MONDAY, every: 'Friday 08:00' }] });
    expect(await countAt(MONDAY - DAY, fridays)).toBe(0);
    expect(await countAt(MONDAY + DAY, site.config())).toBe(0);
  });

  test('only when its clusters have been polled, or it has waited ten minutes, and then it says so', async () => {
    const site = await Installation.at(MONDAY - HOUR);
    const countAt = await site.scheduler(site.config({ clusters: [{ brokers: 'simulated:9092' }] }));
    expect(await countAt(MONDAY)).toBe(0);
    const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 10 * MINUTE + SECOND);
    onTestFinished(() => later.mockRestore());
    expect(await countAt(MONDAY + 10 * MINUTE)).toBe(1);
    const { outbox } = (await site.connect()).alerts;
    const [message] = await outbox.notifications((await outbox.pending([])).map(({ id }) => id));
    expect(message?.report?.summary).toContain('not checked: any cluster, as none has been polled');
  });
});

describe('a report in the outbox', () => {
  async function queued(): Promise<{ site: Installation; store: Store; outbox: Outbox }> {
    const site = await Installation.at(MONDAY - HOUR);
    await (await site.scheduler())(MONDAY);
    const store = await site.connect();
    const outbox = new Outbox(store.alerts.outbox);
    await outbox.sync([]);
    return { site, store, outbox };
  }

  test('is left to the agent that is sending it, even when the clock jumps past its claim', async () => {
    const { site, store, outbox } = await queued();
    const other = new Outbox(store.alerts.outbox);
    await other.sync([]);
    expect(await outbox.claim(outbox.heads(Date.now())[0]!.entry)).toBe(true);
    const restarted = new Outbox(store.alerts.outbox);
    site.setClock(MONDAY + DAY);
    for (const agent of [other, restarted]) {
      await agent.sync([]);
      expect(agent.heads(Date.now())[0]!.waitMs).toBeGreaterThan(0);
    }
  });

  test('waits while the database cannot say whether another agent has it', async () => {
    const { store, outbox } = await queued();
    vi.spyOn(store.alerts.outbox, 'claim').mockRejectedValue(new DatabaseError('It is down.'));
    expect(await outbox.claim(outbox.heads(Date.now())[0]!.entry)).toBe(false);
  });
});

test("two running agents send a team's report once to each channel, through a failure, with a link to what they sent", async () => {
  let requests = 0;
  const site = await Installation.at(MONDAY - HOUR, () => ({ status: ++requests === 1 ? 503 : 200 }));
  const config = site.config({
    clusters: [{ brokers: 'simulated:9092' }],
    interval: '1s',
    teams: [{ name: 'payments', groups: ['billing'], channels: ['ops', 'boss'] }],
    reports: [{ every: 'Monday 08:00', zone: 'Europe/Berlin', team: 'payments' }],
  });
  await site.scheduler(config);
  site.setClock(MONDAY);
  const cluster = new SimulatedCluster({ startAt: Date.now() });
  cluster.addTopic({ name: 'orders', retentionMs: DAY });
  for (const id of ['billing', 'search']) cluster.addGroup({ id, topics: ['orders'] });
  const stores = [await site.connect(), await site.connect()];
  const agents = stores.map((store) => new Agent(config, store, pino({ enabled: false }), () => cluster));
  const deliveries = async () =>
    (await stores[0]!.alerts.deliveries({ limit: 10, state: 'delivered' })).items;
  await waitFor('both reports', async () => (await deliveries()).length === 2).finally(() =>
    Promise.all(agents.map((agent) => agent.stop())),
  );

  const sent = site.receiver.requests.slice(1);
  expect(new Set(sent.map(({ headers }) => headers['webhook-id'])).size).toBe(2);
  expect(sent).toHaveLength(2);
  const [first, second] = sent.map(({ body }) => JSON.parse(body));
  expect(first.data).toEqual(second.data);
  expect(first).toMatchObject({
    type: 'report',
    data: { title: 'Weekly report for payments, to 2026-03-02' },
  });
  expect(first.data.report.summary).toContain('1 of 1 reader would not survive a weekend');
  const kept = await stores[0]!.sentReports.read(new URL(first.data.link).searchParams.get('id')!);
  expect(JSON.parse(kept!).weakestReaders.items).toMatchObject([{ group: 'billing' }]);
});
