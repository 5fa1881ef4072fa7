import type { Role } from '@tideline/api';
import { needsSignIn, type Principal, tokenHolder, whyForbidden } from '@tideline/config';
import type { Context } from '../context';
import { ApiError } from '../http/errors';
import { sessionHolder } from './sessions';

export const ANONYMOUS: Principal = { name: 'anonymous', role: 'operator' };

async function identify(request: Request, context: Context): Promise<Principal | null> {
  if (!needsSignIn(context.config)) return ANONYMOUS;
  return (
    tokenHolder(context.config.auth, request.headers.get('authorization')) ?? sessionHolder(request, context)
  );
}

/** Returns who asks, or refuses the request. */
export async function authorize(
  request: Request,
  context: Context,
  least: Role | 'anyone',
): Promise<Principal | null> {
  const user = await identify(request, context);
  if (least === 'anyone') return user;
  if (user === null) {
    const message = request.headers.has('authorization')
      ? 'the Authorization header holds no known bearer token'
      : 'sign in, or send an API token as "Authorization: Bearer TOKEN"';
    throw new ApiError('unauthenticated', message, { 'www-authenticate': 'Bearer realm="Tideline"' });
  }
  const refusal = whyForbidden(user, least);
  if (refusal !== null) throw new ApiError('forbidden', refusal);
  return user;
}
