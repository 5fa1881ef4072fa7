import { MINUTE } from '@tideline/core';
import { waitFor } from '@tideline/lab';
import type { Received, Receiver } from '@tideline/notify/testing';
import { DatabaseError } from '@tideline/store';
import { pino } from 'pino';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { startAlertingFor } from '../poll/agent';
import { Rig, receiving } from './testing/rig';

afterEach(() => void vi.restoreAllMocks());

const hook = ({ url }: Receiver, name = 'hook') => ({ name, type: 'webhook', url: `${url}/SECRET-PATH` });

/** Such as `firing billing`. */
function gist({ body }: Received): string {
  const { type, data } = JSON.parse(body);
  return `${type.replace('alert.', '')} ${data.alerts[0]?.group ?? ''}`.trim();
}

test('a resolve waits for its failing trigger, under one id, while another alert goes ahead', async () => {
  const receiver = await receiving((request) => ({ status: gist(request) === 'firing a' ? 503 : 200 }));
  const rig = await Rig.start({ channels: [hook(receiver)] });
  await (await rig.stall('a')).recover();
  await rig.stall('b');
  await waitFor('the other alert', () => receiver.accepted().length > 0);
  receiver.respond = () => ({ status: 200 });
  await rig.drained();
  expect(receiver.accepted().map(gist)).toEqual(['firing b', 'firing a', 'resolved a']);
  const tries = receiver.requests.filter((request) => gist(request) === 'firing a');
  expect(new Set(tries.map(({ headers, body }) => `${headers['webhook-id']} ${body}`)).size).toBe(1);
});

test('Retry-After holds back the whole channel', async () => {
  const receiver = await receiving(() =>
    receiver.requests.length === 1 ? { status: 429, headers: { 'retry-after': '2' } } : { status: 200 },
  );
  const rig = await Rig.start({ channels: [hook(receiver)] });
  await rig.stall('a');
  // A page does not wait long for the answer to another.
  await waitFor('the refusal', () => rig.logged.join('').includes('HTTP 429'));
  await rig.stall('b');
  await rig.drained();
  const [refused, next] = receiver.requests;
  expect(next!.at - refused!.at).toBeGreaterThanOrEqual(1990);
  expect(receiver.accepted()).toHaveLength(2);
});

test('a channel that hangs delays neither polls nor another channel, and is tried again after a restart', async () => {
  const [dead, alive] = await Promise.all([receiving(() => null), receiving()]);
  const rig = await Rig.start({ channels: [hook(dead, 'dead'), hook(alive, 'alive')] });
  await (await rig.stall('a')).recover();
  await waitFor('both messages', () => alive.accepted().length === 2 && dead.requests.length > 0);
  expect(dead.requests.map(({ status }) => status)).toEqual([null]);

  dead.respond = () => ({ status: 200 });
  await rig.restart();
  await rig.drained();
  expect(dead.accepted().map(gist)).toEqual(['firing a', 'resolved a']);
  expect(alive.requests).toHaveLength(2);
});

test('a refusal is shown without the URL, is not retried, and does not hold back the resolve', async () => {
  const receiver = await receiving(({ path }) => ({ status: 404, body: `no ${path}` }));
  const rig = await Rig.start({ channels: [hook(receiver)] });
  await (await rig.stall('a')).recover();
  await rig.drained();
  expect(receiver.requests.map(gist)).toEqual(['firing a', 'resolved a']);
  expect(await rig.store.alerts.channels()).toMatchObject([{ error: 'HTTP 404 no ***' }]);
  expect(rig.logged.join('')).toContain('HTTP 404');
  expect(rig.logged.join('')).not.toContain('SECRET-PATH');
});

test('with the database down, messages go out in order behind older ones, and are logged once it is back', async () => {
  const receiver = await receiving(() => ({ status: 503 }));
  const rig = await Rig.start({ channels: [hook(receiver)] });
  const first = await rig.stall('a');
  await waitFor('a first attempt', () => receiver.requests.length > 0);

  const down = () => Promise.reject(new DatabaseError('down'));
  const { alerts } = rig.store;
  vi.spyOn(rig.store, 'savePoll').mockImplementation(down);
  for (const read of ['loadDecisions', 'retirements'] as const)
    vi.spyOn(alerts, read).mockImplementation(down);
  for (const step of ['pending', 'claim', 'record'] as const)
    vi.spyOn(alerts.outbox, step).mockImplementation(down);
  await first.recover();
  await rig.stall('b');
  receiver.respond = () => ({ status: 200 });
  await waitFor('all three messages', () => receiver.accepted().length === 3);
  expect(
    receiver
      .accepted()
      .map(gist)
      .filter((text) => text.endsWith('a')),
  ).toEqual(['firing a', 'resolved a']);

  vi.restoreAllMocks();
  await rig.poll();
  await rig.drained();
  await rig.restart();
  await rig.poll();
  await rig.drained();
  expect(receiver.accepted()).toHaveLength(3);
  expect(await rig.alerts()).toMatchObject([
    { group: 'b', state: 'firing' },
    { group: 'a', state: 'resolved' },
  ]);
  expect((await alerts.deliveries({ state: 'delivered', limit: 9 })).items).toHaveLength(3);
});

test('a reload gives waiting messages the new URL, drops those of a removed channel, and tells a new one', async () => {
  const [broken, mended, added] = await Promise.all([
    receiving(() => ({ status: 500 })),
    receiving(),
    receiving(),
  ]);
  const rig = await Rig.start({ channels: [hook(broken), hook(broken, 'removed')] });
  await rig.stall('a');
  rig.config = rig.readConfig({ channels: [hook(mended), hook(added, 'added')] });
  await rig.poll();
  await rig.drained();
  expect([...mended.requests, ...added.requests].map(gist)).toEqual(['firing a', 'firing a']);
  expect((await rig.store.alerts.deliveries({ state: 'dropped', limit: 9 })).items).toMatchObject([
    { channel: 'removed' },
  ]);
});

test('a test that the dashboard asks for is tried once', async () => {
  const receiver = await receiving(() => ({ status: 503 }));
  const rig = await Rig.start({ channels: [hook(receiver)] });
  const { alerts } = rig.store;
  await waitFor('the channel', async () => (await alerts.channels()).length > 0);
  const requested = await alerts.requestTest({ channel: 'hook', author: 'admin', at: Date.now() });
  await rig.drained();
  expect(receiver.requests.map(gist)).toEqual(['test']);
  expect(await alerts.delivery(requested!.id)).toMatchObject({ state: 'failed', error: 'HTTP 503' });
});

test('Alertmanager is told again of what is firing after a restart, even while Kafka is down', async () => {
  const receiver = await receiving();
  const rig = await Rig.start({ channels: [{ name: 'am', type: 'alertmanager', url: receiver.url }] });
  await rig.stall('a');
  await rig.drained();
  rig.cluster.unreachable = true;
  await rig.poll();
  const before = receiver.requests.length;
  await rig.restart();
  await waitFor('a restatement', () => receiver.requests.length > before);
  const [restated] = JSON.parse(receiver.requests.at(-1)!.body);
  expect(restated.labels).toEqual(JSON.parse(receiver.requests[0]!.body)[0].labels);
  expect(Date.parse(restated.endsAt)).toBeGreaterThan(Date.now() + 3 * MINUTE);
});

test('the heartbeat comes from polls, no more often than it is set to', async () => {
  const receiver = await receiving();
  const rig = await Rig.start({ heartbeat: { url: receiver.url, every: '1h' } });
  await rig.restart();
  expect(receiver.requests).toEqual([]);
  await rig.poll();
  await waitFor('a heartbeat', () => receiver.accepted().length > 0);
  await rig.stall('a');
  expect(receiver.requests).toMatchObject([{ method: 'GET' }]);
});

test('the heartbeat stops while the polls of any cluster hang', async () => {
  const receiver = await receiving();
  const rig = await Rig.start({ heartbeat: { url: `${receiver.url}/while-hanging` } });
  const alerting = startAlertingFor(rig.store, pino({ enabled: false }), () => rig.config);
  onTestFinished(alerting.stop);
  const [healthy, hanging] = await Promise.all([alerting.take('healthy'), alerting.take('hanging')]);
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 5 * MINUTE);
  healthy.saved();
  rig.config = rig.readConfig({ heartbeat: { url: `${receiver.url}/afterwards` } });
  hanging.saved();
  vi.restoreAllMocks();
  await waitFor('a heartbeat', () => receiver.requests.length > 0);
  expect(receiver.requests).toMatchObject([{ path: '/afterwards' }]);
});
