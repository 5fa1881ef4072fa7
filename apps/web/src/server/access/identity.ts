import type { Role } from '@tideline/api';
import { checkToken, needsSignIn, type Principal, whyForbidden } from '@tideline/config';
import type { Context } from '../context';
import { ApiError } from '../http/errors';
import { clientAddress } from './client-address';
import { sessionHolder } from './sessions';

export const ANONYMOUS: Principal = { name: 'anonymous', role: 'operator' };

async function identify(request: Request, context: Context): Promise<ReturnType<typeof checkToken>> {
  const { config, now } = context;
  if (!needsSignIn(config)) return { holder: ANONYMOUS, limited: null };
  const address = clientAddress(request, config.auth.trustedProxies);
  const authorization = request.headers.get('authorization');
  const { holder, limited } = checkToken(config.auth, { authorization, address }, now);
  // A proxy may add a bearer token of its own to a person's requests, so the limit never bars a session.
  return { holder: holder ?? (await sessionHolder(request, context)), limited };
}

/** Returns who asks, or refuses the request. */
export async function authorize(
  request: Request,
  context: Context,
  least: Role | 'anyone',
): Promise<Principal | null> {
  const { holder: user, limited } = await identify(request, context);
  if (least === 'anyone') return user;
  if (user === null) {
    if (limited) throw new ApiError(limited.code, limited.message, limited.headers);
    const message = request.headers.has('authorization')
      ? 'the Authorization header holds no known bearer token'
      : 'sign in, or send an API token as "Authorization: Bearer TOKEN"';
    throw new ApiError('unauthenticated', message, { 'www-authenticate': 'Bearer realm="Tideline"' });
  }
  const refusal = whyForbidden(user, least);
  if (refusal !== null) throw new ApiError('forbidden', refusal);
  return user;
}
