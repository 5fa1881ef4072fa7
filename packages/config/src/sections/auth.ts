import { isIP } from 'node:net';
import { HOUR, MINUTE, UserError } from '@tideline/core';
import { z } from 'zod';
import {
  hashToken,
  MIN_PASSWORD_LENGTH,
  MIN_TOKEN_LENGTH,
  PASSWORD_HASH,
  type PasswordProof,
  TOKEN_HASH,
} from '../access/credentials';
import { teamLimit } from '../access/team-limit';
import { commaList, duration, type ReadContext, refuse, refuseRepeatedNames, secret } from '../fields';
import { type OidcSettings, oidc } from './oidc';

export const ROLES = ['viewer', 'operator'] as const;
/** A `pusher` may push positions and do nothing else, which is of no use to a person. */
export const TOKEN_ROLES = [...ROLES, 'pusher'] as const;

export interface Principal {
  name: string;
  role: (typeof TOKEN_ROLES)[number];
  /** It may change only what these own. It may still read everything. */
  teams?: string[] | undefined;
}

export interface AuthSettings {
  disabled: boolean;
  users: (Principal & PasswordProof)[];
  tokens: (Principal & { tokenHash: string })[];
  oidc?: OidcSettings | undefined;
  sessionLifetimeMs: number;
  allowedHosts: string[];
  trustedProxies: string[];
}

const principal = {
  name: z.string().min(1).max(200),
  role: z.enum(ROLES).default('viewer'),
  teams: teamLimit.optional(),
};

function atLeast(length: number): z.ZodType<string, string> {
  return z.string().refine((text) => text.length >= length, `must be at least ${length} characters long`);
}

function user(where: ReadContext): z.ZodType<Principal & PasswordProof> {
  const hash = z
    .string()
    .refine((text) => PASSWORD_HASH.test(text), 'must come from "tideline auth hash-password"');
  return z
    .strictObject({
      ...principal,
      passwordHash: secret(where).pipe(hash).optional(),
      password: secret(where).pipe(atLeast(MIN_PASSWORD_LENGTH)).optional(),
    })
    .transform(({ password, passwordHash, ...rest }, context) => {
      if (password && !passwordHash) return { ...rest, password };
      if (passwordHash && !password) return { ...rest, passwordHash };
      return refuse(context, 'needs either passwordHash or password');
    });
}

function token(where: ReadContext): z.ZodType<Principal & { tokenHash: string }> {
  const hash = z.string().refine((text) => TOKEN_HASH.test(text), 'must come from "tideline auth new-token"');
  return z
    .strictObject({
      ...principal,
      role: z.enum(TOKEN_ROLES).default('viewer'),
      tokenHash: hash.optional(),
      token: secret(where).pipe(atLeast(MIN_TOKEN_LENGTH)).optional(),
    })
    .transform(({ token, tokenHash, ...rest }, context) => {
      if (token && !tokenHash) return { ...rest, tokenHash: hashToken(token) };
      if (tokenHash && !token) return { ...rest, tokenHash };
      return refuse(context, 'needs either tokenHash or token');
    });
}

function namedOnce<Item extends Principal>(item: z.ZodType<Item>): z.ZodDefault<z.ZodType<Item[]>> {
  return z.array(item).superRefine(refuseRepeatedNames).default([]);
}

export const hostPatterns = commaList(
  z
    .string()
    .refine((text) => /^[\w*?.-]+$/.test(text), 'must be a host name or pattern, with no scheme or port'),
);

const addressRange = z.string().refine((text) => {
  const [, address = '', bits = '0'] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  return isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}, 'must be an IP address, or a range such as 10.0.0.0/8');

export function authSection(where: ReadContext): z.ZodType<AuthSettings> {
  return z
    .strictObject({
      disabled: z.boolean().default(false).describe('The same as --no-auth'),
      users: namedOnce(user(where)),
      tokens: namedOnce(token(where)),
      oidc: oidc(where).optional(),
      sessionLifetime: duration(MINUTE).default(12 * HOUR),
      allowedHosts: hostPatterns.default([]).describe("Host names to answer to, beside publicUrl's"),
      trustedProxies: commaList(addressRange).default([]).describe('Proxies whose X-Forwarded-For counts'),
    })
    .transform(({ sessionLifetime, ...rest }) => ({ ...rest, sessionLifetimeMs: sessionLifetime }))
    .prefault({});
}

/** The password has a variable and no flag, as other users of a machine can read a process's flags. */
export function applyAuthFlags(
  auth: AuthSettings,
  flags: { 'no-auth'?: boolean | undefined; 'allowed-hosts'?: string[] | undefined },
  env: ReadContext['env'],
): AuthSettings {
  const password = env.TIDELINE_ADMIN_PASSWORD;
  if (password && password.length < MIN_PASSWORD_LENGTH) {
    throw new UserError(`TIDELINE_ADMIN_PASSWORD: must be at least ${MIN_PASSWORD_LENGTH} characters long`);
  }
  return {
    ...auth,
    disabled: flags['no-auth'] ?? auth.disabled,
    users: password ? [{ name: 'admin', role: 'operator', password }, ...auth.users] : auth.users,
    allowedHosts: flags['allowed-hosts'] ?? auth.allowedHosts,
  };
}
