import type { Audience, OidcSettings, Principal } from '@tideline/config';
import { matchesPattern } from '@tideline/core';

type Claims = Record<string, unknown>;

/** Some providers let people type any address, so only a verified one says who they are. */
function verifiedEmail({ email, email_verified: verified }: Claims): string | null {
  return typeof email === 'string' && (verified === true || verified === 'true') ? email.toLowerCase() : null;
}

/** A name with dots is a claim of its own, or else a path, as in Keycloak's `realm_access.roles`. */
function groupsOf(claims: Claims, name: string): unknown[] {
  const nested = name
    .split('.')
    .reduce<unknown>((parent, key) => (parent as Claims | undefined)?.[key], claims);
  return [claims[name] ?? nested].flat();
}

/** Null for a person whom the provider knows and the settings do not let in. */
export function principalOf(claims: Claims, settings: OidcSettings): Principal | null {
  const email = verifiedEmail(claims);
  const groups = groupsOf(claims, settings.groupsClaim);
  const isAmong = (audience: Audience): boolean =>
    audience.anyone ||
    audience.groups.some((group) => groups.includes(group)) ||
    (email !== null && audience.emails.some((pattern) => matchesPattern(pattern.toLowerCase(), email)));
  const name = String(email ?? claims.preferred_username ?? claims.sub).slice(0, 200);
  if (isAmong(settings.operators)) return { name, role: 'operator' };
  const teams = (settings.teamOperators ?? []).flatMap((group) =>
    groups.includes(group.name) ? group.teams : [],
  );
  if (teams.length > 0) return { name, role: 'operator', teams: [...new Set(teams)] };
  return isAmong(settings.viewers) ? { name, role: 'viewer' } : null;
}
