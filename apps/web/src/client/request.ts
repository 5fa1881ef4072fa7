import type {
  ApiBody,
  ApiErrorBody,
  ApiQuery,
  ApiResponse,
  Endpoints,
  ErrorCode,
  Operation,
} from '@tideline/api';
import { SECOND } from '@tideline/core';
import { leaveToSignIn } from '../features/sign-in/leave-to-sign-in';

/** Operations by path, as types only: the schemas stay out of the browser's bundle. */
type Operations<Method> = {
  [Name in Operation as Endpoints[Name]['method'] extends Method ? Endpoints[Name]['path'] : never]: Name;
};
type Reads = Operations<'GET'>;
type Posts = Operations<'POST'>;
type Deletes = Operations<'DELETE'>;

export type ReadPath = keyof Reads;
export type Answer<Path extends ReadPath> = ApiResponse<Reads[Path]>;

type IdOf<Path> = Path extends `${string}{id}${string}` ? { id: string } : { id?: never };
/** A parameter that takes any text takes a number too. */
type OrNumbers<Texts> = { [Key in keyof Texts]: Texts[Key] | (string extends Texts[Key] ? number : never) };
type QueryOf<Name extends Operation> = ApiQuery<Name> extends undefined ? unknown : OrNumbers<ApiQuery<Name>>;
export type Query<Path extends ReadPath> = QueryOf<Reads[Path]> & IdOf<Path>;

const TIMEOUT_MS = 30 * SECOND;

export class RequestFailure extends Error {
  readonly code: ErrorCode | 'unreachable';

  constructor(code: ErrorCode | 'unreachable', message: string) {
    super(message);
    this.code = code;
  }

  /** The request was fine and may work later, so an earlier answer is still the best there is. */
  get isOutage(): boolean {
    return this.code === 'unreachable' || this.code === 'unavailable' || this.code === 'internal';
  }
}

function urlOf(path: string, { id, ...query }: { id?: string }): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return `/api/v1${path.replace('{id}', encodeURIComponent(id ?? ''))}${search && `?${search}`}`;
}

export function apiUrl<Path extends ReadPath>(path: Path, query: Query<Path>): string {
  return urlOf(path, query);
}

/** The whole of a list, whichever page of it the query asks for. */
export function csvUrl<Path extends ReadPath>(path: Path, query: Query<Path>): string {
  const whole = { ...query, offset: undefined, cursor: undefined, limit: undefined, format: 'csv' };
  return urlOf(path, whole);
}

/**
 * Most of the API's errors are clauses, and pages set them among sentences. One that is a sentence already may
 * begin with a name, and a clause with a parameter: those keep their case.
 */
function asSentence(message: string): string {
  if (/[.?]$/.test(message)) return message;
  return `${message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())}.`;
}

export async function fetchJson<Data>(url: string, init: RequestInit = {}): Promise<Data> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
  if (!response)
    throw new RequestFailure('unreachable', 'The server did not answer. It may be stopped, or out of reach.');
  const body: unknown = await response.json().catch(() => null);
  if (response.ok && body !== null) return body as Data;
  const error = (body as Partial<ApiErrorBody> | null)?.error;
  if (error?.code === 'unauthenticated' && url !== urlOf('/session', {})) {
    leaveToSignIn();
    throw new RequestFailure(error.code, 'Your session has ended. Sign in again.');
  }
  if (error?.code) throw new RequestFailure(error.code, asSentence(error.message));
  // Not Tideline's own answer: a proxy in front of it gave this one.
  throw new RequestFailure(
    response.status === 403 ? 'forbidden' : 'unreachable',
    `The server answered with HTTP ${response.status}.`,
  );
}

export function get<Path extends ReadPath>(path: Path, query: Query<Path>): Promise<Answer<Path>> {
  return fetchJson(urlOf(path, query));
}

const JSON_HEADERS = { 'content-type': 'application/json' };

export function post<Path extends keyof Posts>(
  path: Path,
  body: ApiBody<Posts[Path]>,
  id?: string,
): Promise<ApiResponse<Posts[Path]>> {
  return fetchJson(urlOf(path, { id }), {
    method: 'POST',
    headers: JSON_HEADERS,
    body: JSON.stringify(body),
  });
}

export function remove<Path extends keyof Deletes>(
  path: Path,
  query: QueryOf<Deletes[Path]> & IdOf<Path>,
): Promise<unknown> {
  return fetchJson(urlOf(path, query), { method: 'DELETE', headers: JSON_HEADERS });
}
