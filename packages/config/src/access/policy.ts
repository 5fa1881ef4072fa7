import { formatAddress, isLoopback, UserError } from '@tideline/core';
import type { Config } from '../load';
import type { AuthSettings, Principal } from '../sections/auth';
import { hashToken, isSameSecret } from './credentials';
import { isKnownHost, UNKNOWN_HOST_MESSAGE } from './known-hosts';
import { type RateLimited, sharedTokenLimit } from './token-limit';

function hasSignIn({ users, tokens, oidc }: AuthSettings): boolean {
  return users.length > 0 || tokens.length > 0 || oidc !== undefined;
}

/** True too where sign-in is needed and none is set up, so that a missed check lets nobody in. */
export function needsSignIn({ auth, listen }: Config): boolean {
  return hasSignIn(auth) || !(auth.disabled || isLoopback(listen.host));
}

export function assertAccessIsSafe(config: Config): void {
  if (hasSignIn(config.auth) && config.auth.disabled) {
    throw new UserError(
      'sign-in is both set up and turned off (--no-auth or auth.disabled); remove one of them',
    );
  }
  if (needsSignIn(config) && !hasSignIn(config.auth)) {
    throw new UserError(
      `${formatAddress(config.listen)} is open to other machines, so it needs sign-in: set TIDELINE_ADMIN_PASSWORD, add "auth" to the config file, or pass --no-auth`,
    );
  }
}

function tokenHolder(auth: AuthSettings, given: string): Principal | null {
  const token = auth.tokens.find(({ tokenHash }) => isSameSecret(tokenHash, hashToken(given)));
  return token ? { name: `token:${token.name}`, role: token.role, teams: token.teams } : null;
}

/** Counts a wrong token against the client's address. Where that is past its limit, there is no holder. */
export function checkToken(
  auth: AuthSettings,
  { authorization, address }: { authorization?: string | null | undefined; address: string },
  now: number,
): { holder: Principal | null; limited: RateLimited | null } {
  const token = /^bearer +(.+)$/i.exec(authorization ?? '')?.[1];
  if (token === undefined) return { holder: null, limited: null };
  const holder = tokenHolder(auth, token);
  const limited = sharedTokenLimit().refuse({ token, isRight: holder !== null, address }, now);
  return { holder: limited ? null : holder, limited };
}

/** An operator may do all; any other role only what asks for that role. */
export function whyForbidden({ role }: Principal, needed: Principal['role']): string | null {
  if (role === 'operator' || role === needed) return null;
  const limit = role === 'viewer' ? 'a viewer may only read' : 'a pusher may only push positions';
  return `this needs the ${needed} role; ${limit}`;
}

/** For an agent that serves `/metrics` by itself. Null lets the request through. */
export function refuseMetrics(
  config: Config,
  client: { host?: string | undefined; authorization?: string | undefined; address: string },
): { code: 'unknown-host' | 'unauthenticated' | 'forbidden'; message: string } | RateLimited | null {
  if (!isKnownHost(config, client.host)) return { code: 'unknown-host', message: UNKNOWN_HOST_MESSAGE };
  if (!needsSignIn(config)) return null;
  const { holder, limited } = checkToken(config.auth, client, Date.now());
  if (limited) return limited;
  if (!holder)
    return { code: 'unauthenticated', message: 'send an API token as "Authorization: Bearer TOKEN"' };
  const message = whyForbidden(holder, 'viewer');
  return message === null ? null : { code: 'forbidden', message };
}
