import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { termsFor } from '../reader/terms';
import { aTeam } from '../testing/teams';
import { containsPattern, matchesPattern, patternsOverlap } from '../text/pattern';
import { type Matcher, matches } from './labels';
import { DEFAULT_RULE, type Rule } from './settings';
import { ownedLabels, ownerOf } from './team';
import { overlappingClaims, reachOf } from './team-reach';

const teams = [
  aTeam('web', ['web-*'], { topics: ['web.*'], labels: { floor: '2', tier: 'bronze' } }),
  aTeam('payments', ['billing-*', 'web-checkout'], { topics: ['payments.*'] }),
  aTeam('data', ['etl-*'], { clusters: ['lake'] }),
];

test.each([
  ['a reader is its own team’s, whatever it reads', { group: 'web-1', topic: 'payments.in' }, 'web'],
  ['a stranger on a team’s topic is unowned', { group: 'stray', topic: 'payments.in' }, null],
  ['a topic is its own team’s', { topic: 'payments.in' }, 'payments'],
  ['the more exact pattern wins over the earlier', { group: 'web-checkout' }, 'payments'],
  ['a team owns nothing outside its clusters', { group: 'etl-1' }, null],
  ['a team owns within its clusters', { cluster: 'lake', group: 'etl-1' }, 'data'],
  ['a volume is nobody’s', { group: null, topic: null }, null],
])('%s', (_, names, owner) => {
  expect(ownerOf(teams, { cluster: 'prod', ...names })).toBe(owner);
});

describe('rules', () => {
  const rule = (name: string, match: Matcher, labels = {}): Rule => ({
    ...DEFAULT_RULE,
    name,
    match,
    labels,
  });
  const names = { cluster: 'prod', group: 'web-1', topic: 'orders' };

  test('a threshold rule that stands first takes away neither the team nor a later rule’s labels', () => {
    const rules = [
      rule('tight', { topic: 'orders' }, { tier: 'gold' }),
      rule('web', { group: 'web-*' }, { tier: 'silver', team: 'old', app: 'shop' }),
    ];
    expect(termsFor({ rules, teams }, names)).toEqual({
      rule: rules[0],
      labels: { team: 'web', floor: '2', tier: 'gold', app: 'shop' },
    });
    expect(termsFor({ rules }, names).labels).toEqual({ team: 'old', tier: 'gold', app: 'shop' });
  });

  test('match by team, by a list, and what is unowned', () => {
    const rules = [
      rule('teams', { team: ['payments', 'web'], topic: ['a', 'ord*'] }),
      rule('rest', { team: 'unowned' }),
    ];
    const ruleOf = (group: string): string => termsFor({ rules, teams }, { ...names, group }).rule.name;
    expect(['web-1', 'billing-1', 'stray'].map(ruleOf)).toEqual(['teams', 'teams', 'rest']);
  });

  test('a thousand are held against a subscription once, and again when the config changes', () => {
    let looks = 0;
    const rules = Array.from({ length: 1000 }, (_, index) => ({
      ...DEFAULT_RULE,
      get match(): Matcher {
        looks++;
        return { group: `*-${index}-*` };
      },
    }));
    for (let poll = 0; poll < 5; poll++) termsFor({ rules, teams }, names);
    expect(looks).toBe(1000);
    expect(termsFor({ rules, teams: [aTeam('new', ['*'])] }, names).labels).toEqual({ team: 'new' });
  });
});

describe('how far a pattern reaches', () => {
  test.each<[Matcher, (string | null)[]]>([
    [{ group: 'billing-eu-*' }, ['payments']],
    [{ group: 'billing*' }, ['payments', null]],
    [{ group: 'web-*' }, ['payments', 'web']],
    [{ group: 'web-*', team: 'web' }, ['web']],
    [{ group: 'web-1', team: 'payments' }, ['payments']],
    [{ group: ['web-1', 'billing-1'] }, ['web', 'payments']],
    [{ group: 'etl-1' }, ['data', null]],
    [{ group: 'etl-1', cluster: 'lake' }, ['data']],
    [{ topic: 'web.clicks', cluster: 'prod' }, ['payments', 'web', null]],
    [{ team: 'w*' }, ['web', null]],
    [{ team: 'unowned' }, [null]],
  ])('%j reaches %j', (match, reach) => {
    expect(new Set(reachOf(teams, match))).toEqual(new Set(reach));
  });

  const text = (...units: string[]) =>
    fc.array(fc.constantFrom(...units), { maxLength: 3 }).map((parts) => parts.join(''));
  const pattern = text('a', 'b', '*', '?', '\\*');
  const upTo = (length: number): string[] =>
    length === 0
      ? ['']
      : ['', ...upTo(length - 1).flatMap((name) => ['a', 'b', '*'].map((next) => name + next))];
  const everyName = upTo(6);

  test('overlap and containment agree with trying every name', () => {
    fc.assert(
      fc.property(pattern, pattern, (outer, inner) => {
        const names = everyName.filter((name) => matchesPattern(inner, name));
        const both = names.filter((name) => matchesPattern(outer, name));
        expect(patternsOverlap(outer, inner)).toBe(both.length > 0);
        if (containsPattern(outer, inner)) expect(both).toEqual(names);
      }),
      { numRuns: 300, seed: 1 },
    );
  });

  test('no reader that it matches, now or later, has an owner outside its reach', () => {
    fc.assert(
      fc.property(pattern, pattern, pattern, (first, second, group) => {
        const two = [aTeam('one', [first]), aTeam('two', [second])];
        const owners = everyName
          .filter((name) => matchesPattern(group, name))
          .map((name) => ownerOf(two, { cluster: 'prod', group: name }));
        expect(reachOf(two, { group })).toEqual(expect.arrayContaining([...new Set(owners)]));
      }),
      { numRuns: 300, seed: 1 },
    );
  });
});

test('two teams overlap where one name can be both’s', () => {
  const found = overlappingClaims([...teams, aTeam('other', ['etl-*'], { clusters: ['prod'] })]);
  expect(found.map(({ winner, loser }) => [winner.pattern, loser.pattern])).toEqual([
    ['web-checkout', 'web-*'],
  ]);
});

test('stored labels follow a reader to its next team', () => {
  const stored = { cluster: 'prod', labels: { team: 'web', floor: '2', app: 'shop' } };
  expect(ownedLabels(teams, { ...stored, group: 'web-checkout' })).toEqual({ team: 'payments', app: 'shop' });
  const stray = { ...stored, group: 'stray' };
  expect(matches({ team: 'unowned' }, { ...stray, labels: ownedLabels(teams, stray) })).toBe(true);
});
