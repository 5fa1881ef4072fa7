import { z } from 'zod';
import { assertSameSite } from '../access/guards';
import { authorize } from '../access/identity';
import { ApiError } from '../http/errors';
import { readBody } from '../http/input';
import { guardedRoute } from '../http/route';

/** A batch would multiply the limit on a reply, and the protocol has dropped them. */
const oneMessage = z.looseObject({}, { error: 'send one JSON-RPC message at a time' });

export const answerMcp = guardedRoute(async (request, context) => {
  assertSameSite(request, context.config, 'an MCP request');
  const user = await authorize(request, context, 'viewer');
  if (request.method !== 'POST') {
    const message = 'this is an MCP endpoint (Streamable HTTP, without sessions); it takes POST';
    throw new ApiError('method-not-allowed', message, { allow: 'POST' });
  }
  const message = await readBody(request, oneMessage);
  // Next loads every route as it starts, and most installations never need the SDK.
  const { serve } = await import('./server');
  return serve({ ...context, request, user }, message);
});
