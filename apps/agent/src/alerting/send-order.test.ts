import { tmpdir } from 'node:os';
import { loadConfig } from '@tideline/config';
import { type Channel, MINUTE, type Notification, SECOND } from '@tideline/core';
import { sampleAlert, sampleNotification } from '@tideline/core/alert-samples';
import { ATTEMPT_TIMEOUT_MS, type Outcome, type SendHttp } from '@tideline/notify';
import { type AlertStore, DatabaseError } from '@tideline/store';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { alertingOptionsOf } from '../poll/agent';
import { DeliveryLoop } from './delivery-loop';
import { Outbox } from './outbox';

const COMMON = { name: 'ops', url: 'http://127.0.0.1/', pager: false, proxy: null };
const WEBHOOK: Channel = { ...COMMON, type: 'webhook', secrets: [], headers: {} };
const SLACK: Channel = { ...COMMON, type: 'slack' };
const PAGERDUTY: Channel = { ...COMMON, type: 'pagerduty', routingKey: 'key' };
const DELIVERED: Outcome = { delivered: true };
const FAILED: Outcome = { delivered: false, retry: true, error: 'HTTP 503' };

let loop: DeliveryLoop;

beforeEach(() => void vi.useFakeTimers());
afterEach(async () => {
  await Promise.all([loop.stop(), vi.advanceTimersByTimeAsync(MINUTE)]);
  vi.useRealTimers();
});

/** A message's id is found in any channel's request, as its title. */
function message(
  id: string,
  groups: string[],
  pages: boolean,
  changes: Partial<Notification> = {},
): Notification {
  const alerts = groups.map((group) => sampleAlert({ id: group, group, pages }));
  return sampleNotification(alerts, { id, title: `message_${id}_`, createdAt: Date.now(), ...changes });
}

/** Sends from memory alone. An answer of null never comes. */
function sending(channel: Channel, answer: (id: string) => Outcome | null) {
  const attempts: { id: string; at: number; delivered: boolean }[] = [];
  const http: SendHttp = ({ body = '' }, { signal }) => {
    const id = /message_(\w+)_/.exec(body)?.[1] ?? '';
    const outcome = answer(id);
    attempts.push({ id, at: Date.now(), delivered: outcome?.delivered ?? false });
    return new Promise((resolve) =>
      outcome ? resolve(outcome) : signal.addEventListener('abort', () => resolve(FAILED)),
    );
  };
  const down = (): Promise<never> => Promise.reject(new DatabaseError('down'));
  const alerts = { outbox: { pending: down } } as unknown as AlertStore;
  const config = loadConfig({}, { directory: tmpdir(), env: {} });
  const options = alertingOptionsOf({ ...config, alerting: { ...config.alerting, channels: [channel] } });
  const outbox = new Outbox(alerts.outbox);
  const context = { store: { alerts }, log: pino({ enabled: false }), current: () => options, http };
  loop = new DeliveryLoop(context, outbox, new Map([['prod', { open: [] }]]));
  return {
    attempts,
    delivered: () => attempts.filter(({ delivered }) => delivered).map(({ id }) => id),
    async add(notifications: Notification[], thenWaitMs: number): Promise<void> {
      outbox.add(
        notifications.map((notification) => ({ notification, attempts: 0, nextAttemptAt: Date.now() })),
        false,
      );
      loop.wake();
      await vi.advanceTimersByTimeAsync(thenWaitMs);
    },
  };
}

const five = (pages: boolean): Notification[] => [...'abcde'].map((id) => message(id, [id], pages));

test.for([
  ['pages on their first attempt', true, 0],
  ['pages that are being retried', true, ATTEMPT_TIMEOUT_MS + SECOND],
  ['warnings on their first attempt', false, 0],
  ['warnings that are being retried', false, 5 * MINUTE],
] as const)('a page goes out within two seconds behind five hanging %s', async ([, pages, afterMs]) => {
  const rig = sending(WEBHOOK, (id) => (id === 'page' ? DELIVERED : null));
  await rig.add(five(pages), afterMs);
  await rig.add([message('page', ['billing'], true)], 2 * SECOND);
  expect(rig.delivered()).toEqual(['page']);
});

test('slow attempts keep the spacing of the service, and a page takes the next turn', async () => {
  const rig = sending(SLACK, (id) => (id === 'page' ? DELIVERED : null));
  await rig.add(five(false), 1500);
  await rig.add([message('page', ['billing'], true)], 2 * MINUTE);
  expect(rig.attempts.slice(0, 4).map(({ id }) => id)).toEqual(['a', 'b', 'page', 'c']);
  const gaps = rig.attempts.slice(1).map(({ at }, index) => at - rig.attempts[index]!.at);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(SECOND);
});

test.for([
  ['fails', FAILED],
  ['hangs', null],
] as const)('a warning that %s does not hold up its page, and is then dropped', async ([, outcome]) => {
  const rig = sending(WEBHOOK, (id) => (id === 'warning' ? outcome : DELIVERED));
  await rig.add([message('warning', ['billing'], false)], 100);
  await rig.add([message('page', ['billing'], true)], SECOND / 2);
  expect(rig.delivered()).toEqual(['page']);
  await rig.add([message('end', ['billing'], true, { reason: 'resolved' })], 5 * MINUTE);
  expect(rig.attempts.map(({ id }) => id)).toEqual(['warning', 'page', 'end']);
});

test.for([
  ['names another alert too', WEBHOOK, ['billing', 'other'], null],
  ['opens another incident', PAGERDUTY, ['billing'], 'first'],
] as const)('an overtaken warning is kept if it %s', async ([, channel, groups, incidentKey]) => {
  let isBroken = true;
  const rig = sending(channel, (id) => (id === 'warning' && isBroken ? FAILED : DELIVERED));
  await rig.add([message('warning', [...groups], false, { incidentKey })], 100);
  await rig.add([message('page', ['billing'], true, { incidentKey: incidentKey && 'second' })], 5 * SECOND);
  isBroken = false;
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(rig.delivered()).toEqual(['page', 'warning']);
});

test('a resolve waits for its hanging trigger', async () => {
  let hangs = true;
  const rig = sending(WEBHOOK, (id) => (id === 'page' && hangs ? null : DELIVERED));
  await rig.add(
    [message('page', ['billing'], true), message('end', ['billing'], true, { reason: 'resolved' })],
    MINUTE,
  );
  hangs = false;
  await vi.advanceTimersByTimeAsync(2 * MINUTE);
  expect(rig.delivered()).toEqual(['page', 'end']);
});
