import type { ApiResponse, CheckedQuery, Endpoints, Operation } from '@tideline/api';
import { handlers } from '../handlers';
import type { Call } from '../handlers/handler';

export type Asker = Pick<Call<unknown, unknown>, 'config' | 'store' | 'now' | 'request' | 'user'>;

/** What any viewer may ask. A tool that names another operation does not compile. */
type Reading = {
  [Name in Operation]: Endpoints[Name] extends { access: string }
    ? never
    : Endpoints[Name] extends { method: 'GET' }
      ? Name
      : never;
}[Operation];

/** Tools read only through the API's handlers, so that the two never disagree. */
export function ask<Name extends Reading>(
  asker: Asker,
  operation: Name,
  query: CheckedQuery<Name>,
): Promise<ApiResponse<Name>> {
  const handle = handlers[operation] as (call: Call<unknown, unknown>) => Promise<ApiResponse<Name>>;
  return handle({ ...asker, operation, query, id: '', body: undefined, cookies: [] });
}
