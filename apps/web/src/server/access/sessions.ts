import { createHmac } from 'node:crypto';
import { type AuthSettings, hashToken, newToken, type Principal, ROLES } from '@tideline/config';
import type { Context } from '../context';
import { readCookie, SESSION_COOKIE, writeCookie } from './cookies';

type SignInMethod = 'password' | 'oidc';

/**
 * Changes with the settings that let a person in, so that a new password or role ends their sessions. Its key
 * is the cookie, which is not stored, so the database holds nothing to guess a password against.
 */
function sealOf(token: string, auth: AuthSettings, method: string, name: string): string {
  const { issuer, clientId, groupsClaim, operators, viewers, teamOperators } = auth.oidc ?? {};
  const grounds =
    method === 'password'
      ? auth.users.find((user) => user.name === name)
      : { issuer, clientId, groupsClaim, operators, viewers, teamOperators };
  return createHmac('sha256', token)
    .update(JSON.stringify([method, grounds]))
    .digest('base64url');
}

/** Returns the cookie to set. */
export async function startSession(
  request: Request,
  { config, store, now }: Context,
  { name, role, teams }: Principal,
  method: SignInMethod,
): Promise<string> {
  const token = newToken();
  const lifetimeMs = config.auth.sessionLifetimeMs;
  const seal = sealOf(token, config.auth, method, name);
  await store.access.addSession(
    { tokenHash: hashToken(token), name, role, teams, method, seal, expiresAt: now + lifetimeMs },
    now,
  );
  return writeCookie(request, config, { name: SESSION_COOKIE, value: token, lifetimeMs });
}

export async function sessionHolder(
  request: Request,
  { config, store, now }: Context,
): Promise<Principal | null> {
  const token = readCookie(request, SESSION_COOKIE);
  if (token === null) return null;
  const session = await store.access.session(hashToken(token), now);
  if (session === null || session.seal !== sealOf(token, config.auth, session.method, session.name))
    return null;
  const role = ROLES.find((known) => known === session.role);
  return role ? { name: session.name, role, teams: session.teams } : null;
}

/** Returns the cookie to set. */
export async function endSession(request: Request, { config, store }: Context): Promise<string> {
  const token = readCookie(request, SESSION_COOKIE);
  if (token !== null) await store.access.removeSession(hashToken(token));
  return writeCookie(request, config, { name: SESSION_COOKIE, value: '', lifetimeMs: 0 });
}
