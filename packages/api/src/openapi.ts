import { OpenApiGeneratorV31, type RouteConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { API_ROOT, accessOf, type Endpoint, endpoints } from './endpoints';
import { errorBody } from './shapes/error';

const CSV = { 'text/csv': { schema: z.string() } };

function describeRoute(operationId: string, endpoint: Endpoint): RouteConfig {
  const { method, path, summary, query, body, response, rows } = endpoint;
  const access = accessOf(endpoint);
  const json = { 'application/json': { schema: response } };
  return {
    operationId,
    method: ({ GET: 'get', POST: 'post', PUT: 'put', DELETE: 'delete' } as const)[method],
    path: API_ROOT + path,
    summary,
    ...(access === 'anyone'
      ? { security: [] }
      : {
          description: `Where sign-in is on, needs the role ${access}${access === 'operator' ? '' : ' or operator'}.`,
        }),
    request: {
      query,
      params: path.includes('{id}') ? z.object({ id: z.string() }) : undefined,
      body: body && { required: true, content: { 'application/json': { schema: body } } },
    },
    responses: {
      [endpoint.status ?? 200]: {
        description: summary,
        content: response instanceof z.ZodString ? CSV : { ...json, ...(rows && CSV) },
      },
      default: { description: 'A failure', content: { 'application/json': { schema: errorBody } } },
    },
  };
}

export function openApiDocument(): Record<string, unknown> {
  const generator = new OpenApiGeneratorV31([
    {
      type: 'component',
      componentType: 'securitySchemes',
      name: 'token',
      component: { type: 'http', scheme: 'bearer' },
    },
    ...Object.entries(endpoints).map(([name, endpoint]) => ({
      type: 'route' as const,
      route: describeRoute(name, endpoint),
    })),
  ]);
  const description =
    'Offsets and offset counts are decimal strings, times are RFC 3339 in UTC, and whatever is unknown or does not apply is null.';
  return {
    ...generator.generateDocument({
      openapi: '3.1.0',
      info: { title: 'Tideline', version: '1', description },
      security: [{ token: [] }, {}],
    }),
  };
}
