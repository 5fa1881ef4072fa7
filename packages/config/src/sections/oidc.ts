import { isLoopback } from '@tideline/core';
import { z } from 'zod';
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
  viewers: Audience;
}

const audience = z
  .strictObject({
    // A directory's name for a group has commas in it.
    groups: oneOrMany(z.string(), 0).default([]),
    emails: wordList(z.string()).default([]).describe('Patterns such as *@example.com'),
    anyone: z.boolean().default(false).describe('Anyone whom the provider signs in'),
  })
  .prefault({});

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
      operators: audience,
      viewers: audience,
    })
    .refine(
      ({ operators, viewers }) =>
        [operators, viewers].some(
          ({ groups, emails, anyone }) => anyone || groups.length + emails.length > 0,
        ),
      'lets nobody in; name groups or emails under operators or viewers',
    );
}
