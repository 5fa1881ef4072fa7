import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  API_ROOT,
  type ApiBody,
  type ApiResponse,
  ERROR_STATUS,
  endpoints,
  errorBody,
  type Operation,
} from '@tideline/api';
import { type Config, loadConfig, publishConfig } from '@tideline/config';
import { temporaryFolderForFile } from '@tideline/testing';
import { afterAll, expect } from 'vitest';
import { answerApi } from '../http/api';
import { sharedStore } from '../store';

/** Publishes a config whose SQLite database lasts as long as the test file. */
export function temporaryConfig(file?: object): Config {
  const directory = temporaryFolderForFile();
  if (file) writeFileSync(join(directory, 'tideline.yaml'), JSON.stringify(file));
  const flags = { webhook: 'http://127.0.0.1/never-sent', ...(file && { config: 'tideline.yaml' }) };
  const config = loadConfig(flags, { directory, env: {} });
  publishConfig(config);
  afterAll(async () => {
    await (await sharedStore()).close();
  });
  return config;
}

export function requestTo(path: string, init: RequestInit = {}): Request {
  return new Request(`http://localhost${path}`, { ...init, headers: { host: 'localhost', ...init.headers } });
}

export interface Input<Name extends Operation> {
  id?: string;
  query?: Record<string, string | number | boolean>;
  body?: ApiBody<Name>;
  headers?: Record<string, string>;
}

export function send<Name extends Operation>(name: Name, input: Input<Name> = {}): Promise<Response> {
  const { method, path } = endpoints[name];
  const query = new URLSearchParams(
    Object.entries(input.query ?? {}).map(([key, value]) => [key, String(value)]),
  );
  const headers = { 'content-type': 'application/json', ...input.headers };
  const url = `${API_ROOT}${path.replace('{id}', input.id ?? 'none')}?${query}`;
  return answerApi(requestTo(url, { method, headers, body: input.body && JSON.stringify(input.body) }));
}

/** Expects success, and a response that fits the operation's schema with no field to spare. */
export async function call<Name extends Operation>(
  name: Name,
  input?: Input<Name>,
): Promise<ApiResponse<Name>> {
  const response = await send(name, input);
  const text = await response.text();
  expect(response.ok, `${name}: ${text}`).toBe(true);
  const result = response.headers.get('content-type')?.startsWith('text/csv') ? text : JSON.parse(text);
  expect(result).toEqual(endpoints[name].response.parse(result));
  return result;
}

/** The status and the error's message, such as `404 there is no alert "x"`. */
export async function refusal(pending: Promise<Response>): Promise<string> {
  const response = await pending;
  const { error } = errorBody.parse(await response.json());
  expect(response.status).toBe(ERROR_STATUS[error.code]);
  return `${response.status} ${error.message}`;
}
