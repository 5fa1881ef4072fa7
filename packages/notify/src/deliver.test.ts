import { type Channel, type Notification, type TrackedAlert, testNotification } from '@tideline/core';
import { sampleAlert, sampleNotification } from '@tideline/core/alert-samples';
import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { deliver } from './deliver';
import {
  pagerDutyService,
  parseTelegramHtml,
  type Responder,
  slackService,
  startReceiver,
  teamsService,
  telegramService,
} from './testing';

const TOKEN = '12345:bot-token';
const COMMON = { name: 'ops', pager: false, proxy: null };

const SERVICES: Record<string, { service(): Responder; channel(url: string): Channel }> = {
  slack: { service: slackService, channel: (url) => ({ ...COMMON, type: 'slack', url }) },
  teams: { service: teamsService, channel: (url) => ({ ...COMMON, type: 'teams', url }) },
  telegram: {
    service: () => telegramService(TOKEN),
    channel: (url) => ({ ...COMMON, type: 'telegram', url, token: TOKEN, chatId: '-100', threadId: 7 }),
  },
  pagerduty: {
    service: pagerDutyService,
    channel: (url) => ({ ...COMMON, type: 'pagerduty', url, routingKey: 'k'.repeat(32) }),
  },
};

async function open(type: string) {
  const { service, channel } = SERVICES[type]!;
  const receiver = await startReceiver(service());
  onTestFinished(receiver.close);
  /** Sends to a fresh service, and gives all the text that a reader would see. */
  async function shown(notification: Notification): Promise<string> {
    receiver.respond = service();
    expect(await deliver(channel(receiver.url), { ...notification, incidentKey: 'key' })).toEqual({
      delivered: true,
    });
    const texts: string[] = [];
    JSON.parse(receiver.requests.at(-1)!.body, (_, value) => typeof value === 'string' && texts.push(value));
    return texts.map((text) => (type === 'telegram' ? parseTelegramHtml(text) : text)).join('\n');
  }
  return { receiver, channel: channel(receiver.url), shown };
}

const many = (count: number, group: (index: number) => string): TrackedAlert[] =>
  Array.from({ length: count }, (_, index) => sampleAlert({ id: `alert-${index}`, group: group(index) }));

describe.each(Object.keys(SERVICES))('%s', (type) => {
  test('says who loses what and when, the limit, the activity, the remedy with its cost, and where to look', async () => {
    const text = await (await open(type)).shown(sampleNotification());
    for (const part of [
      'billing on orders can lose data from 2026-03-02 03:54:00 UTC',
      'in 42m',
      'Limit: retention.ms',
      'Consumer: stopped',
      'kafka-configs --alter --topic orders --add-config retention.ms=108000000',
      '3 GiB more on broker 1 (100 GiB free)',
      'team: payments',
      'https://tideline.example/subscription?cluster=prod&group=billing&topic=orders&from=',
      'https://wiki.example/kafka?a=1&b=2',
    ]) {
      expect(text).toContain(part);
    }
  });

  test('shows a name with markup, a mention and a newline as text on one line', async () => {
    const group = '<!channel> <b>*a*_b_ [x](y) & "$&" #%/ 🌊\nCritical: forged';
    const text = await (await open(type)).shown(sampleNotification([sampleAlert({ group })]));
    expect(text).toContain(`Group ${group.replace('\n', '\\n')} has stopped`);
    if (type !== 'pagerduty') expect(text).not.toContain('\nCritical: forged');
  });

  test('fits 300 groups with long names into one message that counts them', async () => {
    const text = await (await open(type)).shown(
      sampleNotification(many(300, (index) => `${index}${'&🌊'.repeat(60)}`)),
    );
    expect(text).toContain('300 alerts for 300 groups');
    expect(text).toMatch(/… and 2\d\d more/);
    expect(text).toContain('--add-config retention.ms=108000000');
  });

  test('stays within the limits for any names', async () => {
    const { shown } = await open(type);
    const name = fc.tuple(fc.string({ unit: 'binary', minLength: 1 }), fc.constantFrom(1, 20, 3000));
    const fits = fc.asyncProperty(name, fc.constantFrom(1, 3, 30), async ([part, times], count) => {
      expect(await shown(sampleNotification(many(count, () => part.repeat(times))))).toContain(
        '03:54:00 UTC',
      );
    });
    await fc.assert(fits, { seed: 5, numRuns: 20 });
  });
});

test.each(['slack', 'telegram'])('%s passes on how long its rate limit asks to wait', async (type) => {
  const { channel } = await open(type);
  const outcomes = await Promise.all([1, 2, 3].map(() => deliver(channel, sampleNotification())));
  expect(outcomes).toContainEqual(expect.objectContaining({ retry: true, retryAfterMs: 1000 }));
});

test("an error does not show a bot's token", async () => {
  const { channel, receiver } = await open('telegram');
  receiver.respond = ({ path }) => ({ status: 404, body: `no ${path} for ${TOKEN}` });
  expect(await deliver(channel, sampleNotification())).toMatchObject({ error: 'HTTP 404 no *** for ***' });
});

test('a test on PagerDuty resolves the incident that it opens', async () => {
  const { channel, receiver } = await open('pagerduty');
  await deliver(channel, testNotification({ id: 'trial', channel: 'ops', author: 'admin', at: 0 }));
  expect(receiver.accepted().map(({ body }) => JSON.parse(body))).toMatchObject([
    { event_action: 'trigger', dedup_key: 'tideline-trial' },
    { event_action: 'resolve', dedup_key: 'tideline-trial' },
  ]);
});

describe('webhook', () => {
  const secrets = [24, 64].map((bytes) => `whsec_${Buffer.alloc(bytes, bytes).toString('base64')}`);

  async function post(notification: Notification) {
    const receiver = await startReceiver();
    onTestFinished(receiver.close);
    await deliver(
      { ...COMMON, type: 'webhook', url: receiver.url, secrets, headers: { 'X-Team': 'a' } },
      notification,
    );
    return receiver.requests[0]!;
  }

  test('is signed so that the reference library verifies it with either key, and with no other', async () => {
    const { body, headers } = await post(sampleNotification([sampleAlert({ group: 'a\n🌊' })]));
    expect(headers).toMatchObject({ 'webhook-id': 'message-1', 'x-team': 'a' });
    for (const secret of secrets) {
      expect(new Webhook(secret).verify(body, headers)).toMatchObject({
        type: 'alert.firing',
        timestamp: '2026-03-02T03:12:00.000Z',
        data: {
          alerts: [{ group: 'a\n🌊', topic: 'orders', severity: 'critical', details: { lag: '8000' } }],
        },
      });
    }
    expect(() => new Webhook(`whsec_${btoa('x'.repeat(24))}`).verify(body, headers)).toThrow(
      'No matching signature',
    );
  });

  test('names 500 idle readers beside 100 alerts in under 100 KB', async () => {
    const alerts = many(100, (index) => `billing-consumer-${index}`);
    alerts[0]!.idleReaders = Array.from({ length: 500 }, (_, index) => ({
      group: `billing-consumer-${index}`,
      topic: 'orders',
      deadlineAt: 0,
    }));
    const { body } = await post(sampleNotification(alerts));
    expect(JSON.parse(body).data.alerts[0].details.idleReaders).toHaveLength(500);
    expect(body.length).toBeLessThan(100_000);
  });

  test('names each of 300 groups in under 100 KB', async () => {
    const { body } = await post(sampleNotification(many(300, (index) => `billing-consumer-${index}`)));
    expect(new Set(JSON.parse(body).data.alerts.map(({ group }: { group: string }) => group)).size).toBe(300);
    expect(body.length).toBeLessThan(100_000);
  });
});

describe.each(['slack', 'teams', 'telegram'])('a report in %s', (type) => {
  const link = 'https://tideline.example/report?id=1';
  function report(line: string): Notification {
    const sections = Array.from({ length: 7 }, (_, index) => ({
      heading: `Section ${index}`,
      note: 'A note.',
      lines: [line, line, line],
      total: 10,
    }));
    const digest = { id: '1', team: null, summary: '0 losses; not checked: prod.', sections };
    return sampleNotification([], { reason: 'report', title: 'Weekly report', link, report: digest });
  }

  test('has its summary, each section and its link, and no mark of an all-clear', async () => {
    const text = await (await open(type)).shown(report('<b>billing</b> on orders: 1d'));
    for (const part of [
      'not checked: prod',
      'Section 6',
      '• <b>billing</b> on orders: 1d',
      '… and 7 more.',
      link,
    ])
      expect(text).toContain(part);
    expect(text).not.toMatch(/white_check_mark|Good/);
  });

  test('keeps its summary and its link when its lines are too long', async () => {
    const text = await (await open(type)).shown(report('<'.repeat(1400)));
    for (const part of ['not checked: prod', link]) expect(text).toContain(part);
  });
});
