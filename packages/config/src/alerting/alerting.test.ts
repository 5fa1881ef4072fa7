import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_ALERT_SETTINGS, DEFAULT_RULE, HOUR } from '@tideline/core';
import { temporaryFolderForFile } from '@tideline/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { FlagValues } from '../flags';
import { loadConfig } from '../load';
import { rulesSection } from './rules';

const directory = temporaryFolderForFile();

function load(yaml: string, flags: FlagValues = {}) {
  writeFileSync(join(directory, 'tideline.yaml'), yaml);
  return loadConfig({ config: 'tideline.yaml', ...flags }, { directory, env: { PAGER_KEY: 'from-env' } });
}

test('nothing needs setting up, and --webhook adds a channel that no route names', () => {
  expect(loadConfig({ webhook: 'http://127.0.0.1/hook' }, { directory, env: {} })).toMatchObject({
    rules: [],
    alerting: { settings: DEFAULT_ALERT_SETTINGS, channels: [{ name: 'webhook', pager: false }], routes: [] },
  });
});

test('a line is a duration, a share or both, and the other line keeps its default', () => {
  const { rules } = load(`
rules:
  - { name: a, match: { group: "billing-*" }, warning: 12h, labels: { team: payments } }
  - { name: b, warning: 60%, critical: [2h, 10%], runbook: "https://wiki.example/b" }`);
  expect(rules).toMatchObject([
    {
      warning: { durationMs: 12 * HOUR, share: null },
      critical: DEFAULT_RULE.critical,
      labels: { team: 'payments' },
    },
    { warning: { durationMs: null, share: 0.6 }, critical: { durationMs: 2 * HOUR, share: 0.1 } },
  ]);
});

test('a rule sets or turns off the time to stall, and can limit the lag age', () => {
  const { rules } = load(`
rules:
  - { name: a, stalledFor: 1h, maxLagAge: 2h, pageLagAge: true }
  - { name: b, stalledFor: off }
  - { name: c, stalledFor: false }
  - { name: d }`);
  expect(rules).toMatchObject([
    { stalledForMs: HOUR, maxLagAgeMs: 2 * HOUR, pageStalled: false, pageLagAge: true },
    { stalledForMs: null },
    { stalledForMs: null },
    { stalledForMs: HOUR / 4, maxLagAgeMs: null },
  ]);
});

test('channels take secrets from variables and files, and get their defaults', () => {
  writeFileSync(join(directory, 'slack-url'), 'https://slack.example/T/B/x\n');
  const { alerting } = load(`
channels:
  - { name: pager, type: pagerduty, routingKey: { env: PAGER_KEY } }
  - { name: chat, type: slack, url: { file: slack-url } }
  - { name: phone, type: telegram, token: "1:a", chatId: -100123 }
  - { name: mail, type: email, host: smtp.example, port: 465, from: a@example.com, to: b@example.com }
  - { name: am, type: alertmanager, url: "http://am.example:9093" }
routes:
  - { channels: chat, severity: critical, kind: [blind, data-lost] }
heartbeat: { url: "https://switch.example/ping" }`);
  expect(alerting).toMatchObject({
    channels: [
      { routingKey: 'from-env', pager: true },
      { url: 'https://slack.example/T/B/x', pager: false },
      { chatId: '-100123' },
      { tls: 'implicit', to: ['b@example.com'], login: null },
      { urls: ['http://am.example:9093'] },
    ],
    routes: [{ channels: ['chat'], severities: ['critical'], kinds: ['blind', 'data-lost'] }],
    heartbeat: { everyMs: 60_000 },
  });
});

test.each([
  ['rules:\n  - name: a\n    warning: 0.5', /:3\b.*rules\[0\]\.warning.*20%/],
  ['rules:\n  - name: a\n    warning: 150%', /:3\b.*under 100%/],
  ['rules:\n  - name: a\n    warning: 1h\n    critical: 2h', /:4\b.*critical.*above the warning/],
  ['rules:\n  - name: a\n    stalledFor: 15', /:3\b.*stalledFor.*15m, or off/],
  ['rules:\n  - name: a\n    stalledFor: 0s', /:3\b.*stalledFor.*15m, or off/],
  ['rules:\n  - name: a\n    pageLagAge: true', /:3\b.*needs maxLagAge/],
  ['rules:\n  - name: a\n  - name: a', /:3\b.*used twice/],
  ['rules:\n  - name: a\n    labels: { severity: x }', /:3\b.*labels\.severity/],
  ['channels:\n  - name: a\n    type: opsgenie', /:3\b.*type.*webhook/],
  ['channels:\n  - name: a\n    type: slack\n    url: { env: MISSING }', /:4\b.*url.*MISSING is not set/],
  ['channels:\n  - name: a\n    type: slack\n    url: hunter2', /:4\b.*url(?!.*hunter2)/],
  [
    'channels:\n  - name: a\n    type: webhook\n    url: http://a\n    secret: hunter2',
    /:5\b.*whsec_(?!.*hunter2)/,
  ],
  [
    'channels:\n  - { name: a, type: email, host: h, from: a@b, to: a@b, tls: none, username: u, password: p }',
    /not sent/,
  ],
  ['routes:\n  - channels: [nobody]', /:2\b.*no channel "nobody"/],
  ['interval: 1m\nfallbackChannels: [nobody]', /:2\b.*no channel "nobody"/],
  ['alerts:\n  volumeCriticalUsed: 0.9', /:2\b.*90%/],
])('refuses %j', (yaml, message) => {
  expect(() => load(yaml)).toThrow(message);
});

test('the fallback may be off, or the channel of --webhook, without which the default applies', () => {
  const fallbackOf = (list: string, flags?: FlagValues) =>
    load(`fallbackChannels: ${list}`, flags).alerting.fallbackChannels;
  expect(fallbackOf('[]')).toEqual([]);
  expect(fallbackOf('[webhook]', { webhook: 'http://127.0.0.1/hook' })).toEqual(['webhook']);
  expect(fallbackOf('[webhook]')).toBeNull();
});

test('--webhook does not replace a channel of the same name', () => {
  expect(() =>
    load('channels: [{ name: webhook, type: webhook, url: "http://a" }]', { webhook: 'http://b' }),
  ).toThrow('rename it');
});

test('any text is a line with a duration or a share, or is refused', () => {
  const text = fc.oneof(fc.string(), fc.stringMatching(/^[\d.]{1,5} ?(%|h|d|ms)?$/));
  const readsOrRefuses = fc.property(text, (warning) => {
    const line = rulesSection.safeParse([{ name: 'a', warning }]).data?.[0]?.warning;
    return line === undefined || Number.isFinite(line.durationMs ?? line.share);
  });
  fc.assert(readsOrRefuses, { seed: 1 });
});

test.each(['routing.md', 'channels.md'])('the example in %s is valid', (page) => {
  const manual = readFileSync(new URL(`../../../../docs/operate/${page}`, import.meta.url), 'utf8');
  const example = /```yaml\n(.*?)```/s.exec(manual)![1]!;
  const values = { WEBHOOK_SECRET: `whsec_${'A'.repeat(43)}=`, BOT_TOKEN: '1:a' } as Record<string, string>;
  const filled = example.replace(
    /\{ env: (\w+) \}/g,
    (_, name) => `"${values[name] ?? 'https://example.com'}"`,
  );
  expect(load(filled).alerting.channels.length).toBeGreaterThan(2);
});
