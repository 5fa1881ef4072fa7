import { defaultClusterSettings } from '@tideline/core';
import { expect, it } from 'vitest';
import { ProblemList } from '../cluster/problem-list';
import type { Reading } from '../cluster/reading';
import { reportUnlisted } from './unlisted-groups';

it.each([
  ['shop.servicebus.windows.net', [], 1],
  ['shop.servicebus.windows.net', ['billing'], 0],
  ['kafka-1', [], 0],
])('on %s with the named groups %j, warns of a short listing %i times', (host, namedGroups, count) => {
  const problems = new ProblemList();
  const settings = { ...defaultClusterSettings('default', []), namedGroups };
  const links = new Map([[0, { address: { host, port: 9093 } }]]);
  reportUnlisted({ settings, links, problems } as unknown as Reading, []);
  expect(problems.toArray()).toHaveLength(count);
});
