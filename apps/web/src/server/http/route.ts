import { currentConfig } from '@tideline/config';
import { ConflictError, NotFoundError, UserError } from '@tideline/core';
import { DatabaseError } from '@tideline/store';
import { assertKnownHost } from '../access/guards';
import type { Context } from '../context';
import { sharedStore } from '../store';
import { ApiError } from './errors';

type Route = (request: Request) => Promise<Response>;

export function toApiError(error: unknown, request: Request): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof ConflictError) return new ApiError('conflict', error.message);
  if (error instanceof NotFoundError) return new ApiError('not-found', error.message);
  if (error instanceof UserError && !(error instanceof DatabaseError)) {
    return new ApiError('bad-request', error.message);
  }
  const where = `${request.method} ${new URL(request.url).pathname}`;
  if (error instanceof DatabaseError) {
    // Its message may name the database's host or file, and the client may not have signed in.
    console.error(`${where}: ${error.message}`);
    return new ApiError('unavailable', "the database cannot be used just now; Tideline's log has the cause");
  }
  console.error(`${where} failed:`, error);
  return new ApiError('internal', "the request failed; Tideline's log has the cause");
}

/** Gives every failure the one JSON shape, and keeps every answer out of caches. */
export function route(answer: Route): Route {
  return async (request) => {
    const response = await answer(request).catch((error: unknown) => toApiError(error, request).toResponse());
    response.headers.append('cache-control', 'no-store');
    response.headers.set('x-content-type-options', 'nosniff');
    return response;
  };
}

/** A route that answers only under a known host name. */
export function guardedRoute(answer: (request: Request, context: Context) => Promise<Response>): Route {
  return route(async (request) => {
    const config = currentConfig();
    assertKnownHost(request, config);
    return answer(request, { config, store: await sharedStore(), now: Date.now() });
  });
}
