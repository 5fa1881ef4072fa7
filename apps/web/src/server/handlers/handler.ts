import type { ApiResponse, CheckedBody, CheckedQuery, Operation } from '@tideline/api';
import type { Principal } from '@tideline/config';
import type { Context } from '../context';

export interface Call<Query, Body> extends Context {
  request: Request;
  operation: Operation;
  /** Null only for an operation that is open to anyone. */
  user: Principal | null;
  /** The path's `{id}`. */
  id: string;
  query: Query;
  body: Body;
  /** `Set-Cookie` values for the response. */
  cookies: string[];
}

export type CallOf<Name extends Operation> = Call<CheckedQuery<Name>, CheckedBody<Name>>;
export type Answer<Name extends Operation> = Promise<ApiResponse<Name>>;

/** One that keeps its answer as bytes gives the `Response` itself. */
export type Handlers = { [Name in Operation]: (call: CallOf<Name>) => Answer<Name> | Promise<Response> };
