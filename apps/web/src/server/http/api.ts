import { accessOf } from '@tideline/api';
import { assertSameSite } from '../access/guards';
import { authorize } from '../access/identity';
import { assertWithinTeams } from '../access/team-limits';
import { handlers } from '../handlers';
import type { Call } from '../handlers/handler';
import { readBody, readQuery } from './input';
import { respond, respondWithRows } from './respond';
import { guardedRoute } from './route';
import { matchRoute } from './router';

type AnyHandler = (call: Call<unknown, unknown>) => Promise<unknown>;

/** Every operation of `/api/v1`. It authorizes before it parses, so that a stranger's body is never read. */
export const answerApi = guardedRoute(async (request, context) => {
  const match = matchRoute(request);
  const { endpoint, operation, id } = match;
  if (endpoint.method !== 'GET') assertSameSite(request, context.config);
  const user = await authorize(request, context, accessOf(endpoint));
  const query = readQuery(request, endpoint.query);
  const body = endpoint.body && (await readBody(request, endpoint.body));

  const cookies: string[] = [];
  const call = { ...context, request, operation, user, id, query, body, cookies };
  await assertWithinTeams(call);
  // The schemas that checked the input are the ones from which the handler's types are made.
  const handle = handlers[operation] as AnyHandler;
  if (endpoint.rows && query.format === 'csv') {
    // An export waits for its turn, and staleness is judged when that comes.
    return respondWithRows(endpoint, endpoint.rows, (paging) =>
      handle({ ...call, now: Date.now(), query: { ...query, ...paging } }),
    );
  }
  const response = respond(match, await handle(call));
  for (const cookie of cookies) response.headers.append('set-cookie', cookie);
  return response;
});
