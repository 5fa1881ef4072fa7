import { z } from 'zod';
import type { Role } from '../shapes/session';

/** One operation of `/api/v1`. The server checks input with it, and the OpenAPI document is made from it. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Below `/api/v1`; `{id}` stands for one segment. */
  path: string;
  summary: string;
  /** The least role; by default `viewer` reads and `operator` changes. */
  access?: Role | 'anyone';
  query?: z.ZodObject;
  body?: z.ZodType;
  /** A string is a CSV file; anything else is JSON. */
  response: z.ZodType;
  status?: 201 | 202;
  /** The field of the response whose rows `format=csv` gives. */
  rows?: string;
  /** Browsers save the response under this name, in which `{id}` is filled in. */
  download?: string;
}

export const API_ROOT = '/api/v1';

export function accessOf(endpoint: Endpoint): Role | 'anyone' {
  return endpoint.access ?? (endpoint.method === 'GET' ? 'viewer' : 'operator');
}

/** The part of an endpoint that answers with a list of rows under `field`, and with `more` beside it. */
export function listOf<Field extends string, Row extends z.ZodType, More extends z.ZodRawShape>(
  field: Field,
  row: Row,
  more: More,
): { method: 'GET'; rows: Field; response: z.ZodObject<Record<Field, z.ZodArray<Row>> & More> } {
  const shape = { [field]: z.array(row), ...more } as Record<Field, z.ZodArray<Row>> & More;
  return { method: 'GET', rows: field, response: z.object(shape) };
}
