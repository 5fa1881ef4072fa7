import { currentConfig, isKnownHost, needsSignIn, UNKNOWN_HOST_MESSAGE } from '@tideline/config';
import { type NextRequest, NextResponse } from 'next/server';
import { SESSION_COOKIE } from './server/access/cookies';
import { ApiError } from './server/http/errors';

/** Pages hold no data, and the API checks each request itself; this only spares people a page of refusals. */
export function proxy(request: NextRequest): Response {
  const settings = currentConfig();
  if (!isKnownHost(settings, request.headers.get('host'))) {
    return new Response(`${UNKNOWN_HOST_MESSAGE}\n`, { status: 421 });
  }
  const { pathname, search } = request.nextUrl;
  // No route has an escape in its path, and Next answers one that it cannot decode with a bare 500.
  if (pathname.startsWith('/api/')) {
    return new ApiError('not-found', 'there is no such route; names are query parameters').toResponse();
  }
  if (needsSignIn(settings) && pathname !== '/sign-in' && !request.cookies.has(SESSION_COOKIE)) {
    return NextResponse.redirect(
      new URL(`/sign-in?${new URLSearchParams({ next: pathname + search })}`, request.url),
    );
  }
  // Inside another site's frame, a person could be tricked into a click that silences an alert.
  return NextResponse.next({
    headers: { 'x-frame-options': 'SAMEORIGIN', 'referrer-policy': 'same-origin' },
  });
}

export const config = {
  matcher: ['/((?!api/|auth/|_next/static/|healthz$|readyz$|metrics$|mcp$|icon\\.svg$).*)', '/api/(.*%.*)'],
};
