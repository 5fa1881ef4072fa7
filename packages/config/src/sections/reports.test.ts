import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@tideline/testing';
import { expect, test } from 'vitest';
import { type Config, loadConfig } from '../load';

const CHANNELS = `
channels:
  - { name: ops, type: slack, url: "https://hooks.example/1" }
  - { name: phone, type: webhook, url: "https://hooks.example/2", pager: true }
  - { name: duty, type: pagerduty, routingKey: key, pager: false }
  - { name: prom, type: alertmanager, url: "https://am.example" }
teams:
  - { name: payments, groups: [billing], channels: [ops, phone] }
  - { name: search, groups: [indexer], channels: [phone] }
`;

function read(text: string): Config {
  const directory = temporaryFolder();
  writeFileSync(join(directory, 'tideline.yaml'), CHANNELS + text);
  return loadConfig({ config: 'tideline.yaml' }, { directory, env: {} });
}

const withReport = (entry: string): Config => read(`reports:\n  - { ${entry} }`);

test('a report has a day, a time, a zone, channels and a team', () => {
  expect(
    withReport('every: Monday 08:00, zone: Europe/Berlin, channels: [ops], team: payments').reports,
  ).toEqual([
    {
      times: { weekdays: [1], hour: 8, minute: 0, zone: 'Europe/Berlin' },
      team: 'payments',
      channels: ['ops'],
    },
  ]);
});

test("a team's report goes to its channels but its pagers, in UTC, by default", () => {
  expect(withReport('every: Monday 08:00, team: payments').reports).toMatchObject([
    { times: { zone: 'UTC' }, channels: ['ops'] },
  ]);
});

test.each([
  ['mon 8:05', [1], 8, 5],
  ['Mondays at 8am', [1], 8, 0],
  ['Tues, Thursday  5:30 PM', [2, 4], 17, 30],
  ['Sunday and Wednesday, 12:15am', [0, 3], 0, 15],
  ['every Monday at 8.30 a.m.', [1], 8, 30],
  ['Mon-Fri 08:00:00', [1, 2, 3, 4, 5], 8, 0],
  ['Saturday to Monday 08:00', [0, 1, 6], 8, 0],
  ['Mon & Thu 08:00', [1, 4], 8, 0],
  ['weekday 23:59', [1, 2, 3, 4, 5], 23, 59],
  ['day 00:00', [0, 1, 2, 3, 4, 5, 6], 0, 0],
])('reads every: %s', (every, weekdays, hour, minute) => {
  expect(withReport(`every: "${every}", channels: ops`).reports[0]?.times).toMatchObject({
    weekdays,
    hour,
    minute,
  });
});

test.each([
  ['every: Monday, channels: ops', 'reports[0].every: "Monday" is not a day and a time'],
  ['every: Monday 8, channels: ops', 'is not a day and a time'],
  ['every: Monday 24:00, channels: ops', 'is not a day and a time'],
  ['every: month 08:00, channels: ops', 'is not a day and a time'],
  ['every: Monday 08:00, zone: Berlin, channels: ops', '"Berlin" is not a time zone'],
  ['every: Monday 08:00, zone: BST, channels: ops', 'write one like Europe/Berlin'],
  ['every: Monday 08:00, zone: "+02:00", channels: ops', 'write one like Europe/Berlin'],
  ['every: Monday 08:00 CET, channels: ops', 'give a time zone as zone'],
  ['every: Mon-Fry 08:00, channels: ops', 'is not a day and a time'],
  ['every: Monday 08:00, team: paymnets, channels: ops', 'there is no team "paymnets"'],
  [
    'every: Monday 08:00, channels: opps',
    'there is no channel "opps"; the channels that can take a report are: ops',
  ],
  ['every: Monday 08:00', 'must name a channel'],
  ['every: Monday 08:00, team: search', 'must name a channel'],
  ['every: Monday 08:00, channels: phone', 'must not wake anyone'],
  ['every: Monday 08:00, channels: duty', 'must not wake anyone'],
  ['every: Monday 08:00, channels: prom', 'must not wake anyone'],
])('refuses %s', (entry, message) => {
  expect(() => withReport(entry)).toThrow(message);
});

test('a price is a number, in quotes too, and has no currency', () => {
  const priced = (price: string): Config =>
    read(`clusters:\n  - brokers: a:1\n    pricePerGiBMonth: ${price}`);
  expect(['0.10', '"0.10"'].map((price) => priced(price).clusters[0]?.pricePerGiBMonth)).toEqual([0.1, 0.1]);
  for (const price of ['$0.10', '0,10', '-1']) expect(() => priced(price)).toThrow('such as 0.10');
});
