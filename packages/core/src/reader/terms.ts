import { memoize, oncePer } from '../math/memoize';
import { type Labels, matches } from '../model/labels';
import { type AssessmentPolicy, DEFAULT_RULE, type Rule } from '../model/settings';
import { NO_TEAMS, ownedLabels, type Team } from '../model/team';

/** What the config says of one subscription. */
export interface Terms {
  /** The first that matches. */
  rule: Rule;
  /** Those of every rule that matches, the earlier winning, over its team's. */
  labels: Labels;
}

const MOST_SUBSCRIPTIONS = 200_000;

const knownTerms = oncePer((_rules: readonly Rule[]) =>
  oncePer((_teams: readonly Team[]) => memoize<Terms>(MOST_SUBSCRIPTIONS)),
);

const labelling = oncePer((rules: readonly Rule[]) =>
  rules.filter(({ labels }) => Object.keys(labels).length > 0),
);

/** Worked out once for each subscription and config, not with every poll. */
export function termsFor(
  { rules, teams = NO_TEAMS }: Pick<AssessmentPolicy, 'rules' | 'teams'>,
  { cluster, topic, group }: { cluster: string; topic: string; group: string },
): Terms {
  // Only a group's name can hold a space.
  return knownTerms(rules)(teams)(`${cluster} ${topic} ${group}`, () => {
    const subject = { cluster, topic, group, labels: ownedLabels(teams, { cluster, group }) };
    const given = labelling(rules)
      .filter(({ match }) => matches(match, subject))
      .map(({ labels }) => labels);
    const { team } = subject.labels;
    return {
      rule: rules.find(({ match }) => matches(match, subject)) ?? DEFAULT_RULE,
      labels: Object.assign({}, subject.labels, ...given.reverse(), team && { team }),
    };
  });
}
