import { describeUnknownTeam, type Team } from '@tideline/core';
import { z } from 'zod';
import { wordList } from '../fields';
import type { AuthSettings } from '../sections/auth';

export const teamLimit = wordList(z.string())
  .refine((names) => names.length > 0, 'must not be empty; leave it out to allow every team')
  .describe('It may change only what these teams own');

export function checkTeamLimits(
  { teams, auth }: { teams: Team[]; auth: AuthSettings },
  context: z.RefinementCtx,
): void {
  const check = (names: readonly string[] | undefined, path: (string | number)[]): void => {
    const unknown = names?.find((name) => !teams.some((team) => team.name === name));
    if (unknown !== undefined)
      context.addIssue({
        code: 'custom',
        path: ['auth', ...path],
        message: describeUnknownTeam(teams, unknown),
      });
  };
  for (const list of ['users', 'tokens'] as const)
    for (const [index, principal] of auth[list].entries()) check(principal.teams, [list, index, 'teams']);
  for (const group of auth.oidc?.teamOperators ?? []) check(group.teams, ['oidc', 'operators', 'groups']);
}
