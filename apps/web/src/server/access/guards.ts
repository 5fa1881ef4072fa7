import { type Config, isKnownHost, UNKNOWN_HOST_MESSAGE } from '@tideline/config';
import { ApiError } from '../http/errors';

export function assertKnownHost(request: Request, config: Config): void {
  if (!isKnownHost(config, request.headers.get('host')))
    throw new ApiError('unknown-host', UNKNOWN_HOST_MESSAGE);
}

function isSameSite({ headers }: Request, { publicUrl }: Config): boolean {
  // The browser's own word holds behind any proxy. It sends it only to https and loopback addresses.
  const site = headers.get('sec-fetch-site');
  if (site !== null) return site === 'same-origin';
  const origin = headers.get('origin');
  if (origin === null) return true;
  if (!URL.canParse(origin)) return false;
  return (
    new URL(origin).host === headers.get('host') ||
    (publicUrl !== null && origin === new URL(publicUrl).origin)
  );
}

/** Browsers say where a change comes from. A request that says nothing is a script's, and passes. */
export function assertSameSite(request: Request, config: Config, what = 'a change'): void {
  if (!isSameSite(request, config)) {
    throw new ApiError(
      'forbidden',
      `${what} may not come from another site; behind a proxy, set --public-url`,
    );
  }
}
