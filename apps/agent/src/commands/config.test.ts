import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@tideline/testing';
import { expect, test } from 'vitest';
import { runCommand } from '../alerting/testing/run-command';

const URL = 'http://127.0.0.1/hook';
const channels = [
  { name: 'ops', type: 'slack', url: URL },
  { name: 'pager', type: 'pagerduty', routingKey: 'key' },
];

test.for([
  ['to pager', { channels }, []],
  ['to ops, webhook', { channels, fallbackChannels: ['ops', 'webhook'] }, ['--webhook', URL]],
  ['nowhere: fallbackChannels is empty', { channels, fallbackChannels: [] }, []],
  ['nowhere: there is no channel', {}, []],
] as const)('config check says that a page without a route goes %s', async ([where, file, flags]) => {
  const path = join(temporaryFolder(), 'tideline.yaml');
  writeFileSync(path, JSON.stringify(file));
  expect(await runCommand('config', 'check', '--config', path, ...flags)).toContain(
    `A page that no route takes goes ${where}.`,
  );
});

test.for([
  [/^cluster default: The client file .*absent does not exist/, { commandConfig: 'absent' }],
  [/SASL_SLL is not supported/, { properties: { 'security.protocol': 'SASL_SLL' } }],
  [
    /\/no\/such does not exist/,
    { properties: { 'security.protocol': 'SSL', 'ssl.ca.location': '/no/such' } },
  ],
  [/"kafka" is not HOST:PORT/, { brokers: [], properties: { 'bootstrap.servers': 'kafka' } }],
  [/^cluster default, holds: The client file/, { holds: { topics: '*', commandConfig: 'absent' } }],
] as const)('config check refuses a login that cannot work: %s', async ([message, cluster]) => {
  const path = join(temporaryFolder(), 'tideline.yaml');
  writeFileSync(path, JSON.stringify({ clusters: [{ brokers: '127.0.0.1:1', ...cluster }] }));
  await expect(runCommand('config', 'check', '--config', path)).rejects.toThrow(message);
});

test('config check takes its file without a flag too, but not two files', async () => {
  const path = join(temporaryFolder(), 'tideline.yaml');
  writeFileSync(path, 'clusters: [{ name: prod, brokers: "127.0.0.1:1" }]');
  expect(await runCommand('config', 'check', path)).toContain(`${path} is valid. Clusters: prod.`);
  await expect(runCommand('config', 'check', path, '--config', path)).rejects.toThrow('name one file');
});
