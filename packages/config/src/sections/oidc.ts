import { isLoopback } from '@tideline/core';
import { z } from 'zod';
import { teamLimit } from '../access/team-limit';
import { httpUrl, oneOrMany, type ReadContext, secret, wordList } from '../fields';

/** Whoever matches any of these. */
export interface Audience {
  groups: string[];
  /** Patterns, held against a verified address. */
  emails: string[];
  anyone: boolean;
}

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string | undefined;
  scopes: string[];
  groupsClaim: string;
  operators: Audience;
  /** The groups that are operators for some teams only. */
  teamOperators?: { name: string; teams: string[] }[];
  viewers: Audience;
}

const viewers = z.strictObject({
  // A directory's name for a group has commas in it.
  groups: oneOrMany(z.string(), 0).default([]),
  emails: wordList(z.string()).default([]).describe('Patterns such as *@example.com'),
  anyone: z.boolean().default(false).describe('Anyone whom the provider signs in'),
});

const operatorGroup = z.union([z.string(), z.strictObject({ name: z.string(), teams: teamLimit })], {
  error: "must be a group's name, or { name: GROUP, teams: [TEAM] }",
});

const operators = viewers.extend({ groups: oneOrMany(operatorGroup, 0).default([]) });

function isSecure(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || isLoopback(hostname);
}

export function oidc(where: ReadContext): z.ZodType<OidcSettings> {
  return z
    .strictObject({
      issuer: httpUrl().refine(isSecure, 'must start with https://, except on loopback'),
      clientId: z.string().min(1),
      clientSecret: secret(where).optional(),
      scopes: wordList(z.string()).default(['openid', 'profile', 'email']),
      groupsClaim: z.string().default('groups'),
      operators: operators.prefault({}),
      viewers: viewers.prefault({}),
    })
    .refine(
      ({ operators, viewers }) =>
        [operators, viewers].some(
          ({ groups, emails, anyone }) => anyone || groups.length + emails.length > 0,
        ),
      'lets nobody in; name groups or emails under operators or viewers',
    )
    .transform(({ operators: { groups, ...others }, ...rest }) => {
      const teamOperators = groups.filter((group) => typeof group !== 'string');
      const operators = { groups: groups.filter((group) => typeof group === 'string'), ...others };
      return { ...rest, operators, ...(teamOperators.length > 0 && { teamOperators }) };
    });
}
