import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolderForFile } from '@tideline/testing';
import { expect, test } from 'vitest';
import { loadConfig } from '../load';
import { teamWarnings } from './team-warnings';

const directory = temporaryFolderForFile();
const SLACK = 'type: slack, url: "http://127.0.0.1/hook"';

function load(yaml: string, teamFile = 'rules: []') {
  mkdirSync(join(directory, 'teams'), { recursive: true });
  writeFileSync(join(directory, 'teams/web.yaml'), teamFile);
  writeFileSync(join(directory, 'teams/key'), 'from-file');
  writeFileSync(join(directory, 'tideline.yaml'), yaml);
  return loadConfig({ config: 'tideline.yaml' }, { directory, env: {} });
}

test('a team’s channels and rules may stand in its entry or in its own file, and its rules reach only it', () => {
  const config = load(
    `
channels: [{ name: ops, ${SLACK} }]
rules: [{ name: fresh, match: { team: [web], topic: [a, b] } }]
teams:
  - { name: web, groups: "web-*, shop", channels: [ops, { ${SLACK} }], include: teams/web.yaml }`,
    `
channels: [{ type: pagerduty, routingKey: { file: key } }]
rules: [{ name: fresh, match: { group: "*" }, stalledFor: off }]`,
  );
  expect(config).toMatchObject({
    includes: [join(directory, 'teams/web.yaml')],
    teams: [{ name: 'web', groups: ['web-*', 'shop'], channels: ['ops', 'web-slack', 'web-pagerduty'] }],
    rules: [
      { name: 'web/fresh', match: { group: '*', team: 'web' }, stalledForMs: null },
      { name: 'fresh', match: { team: ['web'], topic: ['a', 'b'] } },
    ],
    alerting: {
      channels: [{ name: 'ops' }, { name: 'web-slack' }, { name: 'web-pagerduty', routingKey: 'from-file' }],
    },
  });
});

const WEB = 'teams: [{ name: web, groups: [w] }]\n';

test.each([
  ['teams: [{ name: web, channels: [nope] }]', /teams\[0\].channels: there is no channel "nope"/],
  ['teams: [{ name: web, channels: [{ type: slack }] }]', /teams\[0\].channels\[0\]: url: is missing/],
  [`teams: [{ name: web, channels: [{ ${SLACK} }, { ${SLACK} }] }]`, /"web-slack" is used twice/],
  ['teams: [{ name: web }, { name: web }]', /"web" is used twice/],
  ['teams: [{ name: Unowned }]', /choose another name/],
  ['teams: [{ name: web, include: absent.yaml }]', /cannot read .*absent.yaml: there is no such file/],
  ['teams: [{ name: web, rules: [{ name: a, match: { team: data } }] }]', /apply only to its own readers/],
  [
    `${WEB}rules: [{ name: a, match: { team: wbe } }]`,
    /:2: rules\[0\].match.team: there is no team "wbe"; the teams are: web/,
  ],
  [`${WEB}rules: [{ name: a, labels: { team: web } }]`, /"web" is a team/],
  [
    `${WEB}channels: [{ name: a, ${SLACK} }]\nroutes: [{ channels: a, match: { team: wbe } }]`,
    /there is no team "wbe"/,
  ],
  [
    `${WEB}auth: { users: [{ name: a, password: long-enough, teams: [wbe] }] }`,
    /auth.users\[0\].teams: there is no team/,
  ],
  [`${WEB}auth: { users: [{ name: a, password: long-enough, teams: [] }] }`, /must not be empty/],
])('refuses %s', (yaml, message) => {
  expect(() => load(yaml)).toThrow(message);
});

test.each([
  ['rules:\n  - { name: a, warning: soon }', /web.yaml:2: rules\[0\].warning: "soon" is not a line/],
  ['groups: ["*"]', /web.yaml:1: groups: is not a setting; use channels, rules/],
  ['channels: [ops]', /web.yaml:1: channels\[0\]: .*name "ops" in the team's entry/],
  ['', /web.yaml is empty/],
])('names the place of a fault in a team’s file: %j', (teamFile, message) => {
  expect(() => load('teams: [{ name: web, include: teams/web.yaml }]', teamFile)).toThrow(message);
});

test('an OIDC group may be an operator for some teams', () => {
  const { auth } = load(
    `${WEB}auth: { oidc: { issuer: "https://id.example", clientId: a, operators: { groups: [sre, { name: shop, teams: web }] } } }`,
  );
  expect(auth.oidc).toMatchObject({
    operators: { groups: ['sre'] },
    teamOperators: [{ name: 'shop', teams: ['web'] }],
  });
});

test('warns of overlapping owners, of a team that hears nothing, and of a page with only another team to go to', () => {
  const config = load(`
teams:
  - { name: web, groups: ["web-*"], channels: [{ ${SLACK} }] }
  - { name: payments, groups: ["*-checkout"] }
rules: [{ name: old, labels: { team: ledger } }]
auth: { users: [{ name: sam, password: long-enough, teams: web }] }`);
  expect(teamWarnings(config)).toEqual([
    'teams payments and web overlap: groups that match both "*-checkout" and "web-*" belong to payments.',
    expect.stringContaining('team payments has no channel'),
    expect.stringContaining('rule "old" gives the label team: ledger, which makes no owner'),
    expect.stringContaining('pages that no team owns go to web-slack'),
    expect.stringContaining('"sam" is a viewer'),
  ]);
});

test('a pattern that overlaps many gets one warning, beside which a true clash stands out', () => {
  const teams = ['ads', 'ml', 'payments', 'web'].map((name) => `{ name: ${name}, groups: "${name}-*" }`);
  const config = load(
    `teams: [${teams}, { name: data, groups: "*-loader" }, { name: shop, groups: "web-*" }]`,
  );
  expect(teamWarnings(config).filter((warning) => warning.includes('overlap'))).toEqual([
    '"*-loader" in the groups of team data overlaps 5 patterns of other teams. Where both match, it loses to payments; it wins over ads, web, shop, ml.',
    'teams web and shop overlap: groups that match both "web-*" and "web-*" belong to web.',
  ]);
});
