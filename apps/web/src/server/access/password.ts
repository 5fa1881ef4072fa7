import {
  FAILURE_WINDOW_MS,
  FAILURES_PER_ADDRESS,
  isRightPassword,
  type Principal,
  rateLimited,
} from '@tideline/config';
import { nameKey } from '@tideline/store';
import type { Context } from '../context';
import { ApiError } from '../http/errors';

/** Narrowest first: what one limit refuses counts for no wider one, so one client cannot lock others out. */
function failureLimits(name: string, address: string): { key: string; limit: number }[] {
  return [
    { key: nameKey('name-at-address', name, address), limit: 5 },
    { key: nameKey('address', address), limit: FAILURES_PER_ADDRESS },
    { key: nameKey('name', name), limit: 100 },
  ];
}

/** An attempt counts as a failure until it has succeeded, so that guesses sent together are limited too. */
export async function checkPassword(
  { config, store, now }: Context,
  { name, password, address }: { name: string; password: string; address: string },
): Promise<Principal> {
  const limits = failureLimits(name, address);
  for (const { key, limit } of limits) {
    const { attempts, windowEndsAt } = await store.access.countAttempt(key, now, FAILURE_WINDOW_MS);
    if (attempts <= limit) continue;
    const { code, message, headers } = rateLimited('failed sign-ins', windowEndsAt - now);
    throw new ApiError(code, message, headers);
  }
  const user = config.auth.users.find((known) => known.name === name);
  if (!(await isRightPassword(password, user)) || !user) {
    throw new ApiError('unauthenticated', 'the name or the password is wrong');
  }
  await store.access.takeBackAttempt(limits.map(({ key }) => key));
  return { name: user.name, role: user.role, teams: user.teams };
}
