import type { OidcSettings } from '@tideline/config';
import { MINUTE } from '@tideline/core';
import * as client from 'openid-client';
import { destination } from '../../features/sign-in/destination';
import type { Context } from '../context';
import { found } from '../http/errors';
import { guardedRoute } from '../http/route';
import { publicOrigin, readCookie, writeCookie } from './cookies';
import { principalOf } from './oidc-role';
import { startSession } from './sessions';

/** The browser carries a sign-in that is under way, so that another web server can finish it. */
const FLOW_COOKIE = 'tideline_oidc';
const FLOW_LIFETIME_MS = 10 * MINUTE;
/** Browsers drop a cookie of over 4 KiB. */
const LONGEST_NEXT = 2000;
const PROVIDER_TIMEOUT_SECONDS = 10;

async function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<client.Configuration> {
  const authenticate: client.ClientAuth = (server, ...rest) => {
    if (clientSecret === undefined) return client.None()(server, ...rest);
    const takesBasic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
    (takesBasic ? client.ClientSecretBasic : client.ClientSecretPost)(clientSecret)(server, ...rest);
  };
  // The config accepts a plain http issuer only on loopback.
  const execute = new URL(issuer).protocol === 'http:' ? [client.allowInsecureRequests] : [];
  return client.discovery(new URL(issuer), clientId, undefined, authenticate, {
    execute,
    timeout: PROVIDER_TIMEOUT_SECONDS,
  });
}

function callbackUrl(request: Request, { config }: Context): string {
  return `${publicOrigin(request, config)}/auth/oidc/callback`;
}

function redirect(location: string, cookies: string[] = []): Response {
  const headers = new Headers({ location });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: 303, headers });
}

function flowOf(request: Request): URLSearchParams {
  return new URLSearchParams(Buffer.from(readCookie(request, FLOW_COOKIE) ?? '', 'base64url').toString());
}

/** Back to the sign-in page, which still knows where the person was going. */
function failurePage(request: Request, error: 'denied' | 'failed'): string {
  const next = destination(new URL(request.url).searchParams.get('next') ?? flowOf(request).get('next'));
  return `/sign-in?${new URLSearchParams({ error, ...(next !== '/' && { next }) })}`;
}

function oidcRoute(
  step: (request: Request, context: Context, settings: OidcSettings) => Promise<Response>,
): (request: Request) => Promise<Response> {
  return guardedRoute(async (request, context) => {
    const settings = found(context.config.auth.oidc, 'OpenID Connect provider in the config');
    return step(request, context, settings).catch((error: Error & { error?: string }) => {
      // The error's cause may hold tokens, so only its message and OAuth code are logged.
      console.error(
        `sign-in with ${settings.issuer} failed: ${JSON.stringify(error.error ?? error.message)}`,
      );
      return redirect(failurePage(request, error.error === 'access_denied' ? 'denied' : 'failed'));
    });
  });
}

export const startOidc = oidcRoute(async (request, context, settings) => {
  const next = destination(new URL(request.url).searchParams.get('next'));
  const flow = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
    next: next.length <= LONGEST_NEXT ? next : '/',
  };
  const url = client.buildAuthorizationUrl(await discover(settings), {
    redirect_uri: callbackUrl(request, context),
    scope: [...new Set(['openid', ...settings.scopes])].join(' '),
    state: flow.state,
    nonce: flow.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
    code_challenge_method: 'S256',
  });
  const value = Buffer.from(new URLSearchParams(flow).toString()).toString('base64url');
  return redirect(url.href, [
    writeCookie(request, context.config, { name: FLOW_COOKIE, value, lifetimeMs: FLOW_LIFETIME_MS }),
  ]);
});

async function claimsOf(
  callback: URL,
  flow: URLSearchParams,
  settings: OidcSettings,
): Promise<Record<string, unknown>> {
  const [expectedState, expectedNonce, pkceCodeVerifier] = ['state', 'nonce', 'verifier'].map((key) =>
    flow.get(key),
  );
  if (!expectedState || !expectedNonce || !pkceCodeVerifier) {
    throw new Error(
      'this browser has no sign-in under way: it took too long, or began under another host name',
    );
  }
  const provider = await discover(settings);
  const tokens = await client.authorizationCodeGrant(provider, callback, {
    expectedState,
    expectedNonce,
    pkceCodeVerifier,
  });
  const claims = tokens.claims();
  if (!claims) throw new Error('the provider sent no ID token');
  if (!provider.serverMetadata().userinfo_endpoint) return claims;
  return { ...(await client.fetchUserInfo(provider, tokens.access_token, claims.sub)), ...claims };
}

export const finishOidc = oidcRoute(async (request, context, settings) => {
  const flow = flowOf(request);
  const callback = new URL(callbackUrl(request, context) + new URL(request.url).search);
  const principal = principalOf(await claimsOf(callback, flow, settings), settings);
  const endFlow = writeCookie(request, context.config, { name: FLOW_COOKIE, value: '', lifetimeMs: 0 });
  if (principal === null) return redirect(failurePage(request, 'denied'), [endFlow]);
  return redirect(destination(flow.get('next')), [
    endFlow,
    await startSession(request, context, principal, 'oidc'),
  ]);
});
