import type { z } from 'zod';
import { decisionEndpoints } from './decisions';
import { episodeEndpoints } from './episodes';
import { historyEndpoints } from './history';
import { positionEndpoints } from './positions';
import { raiseEndpoints } from './raises';
import { reviewEndpoints } from './review';
import { serviceEndpoints } from './service';
import { stateEndpoints } from './state';
import { whatIfEndpoints } from './what-if';

export * from './endpoint';

export const endpoints = {
  ...stateEndpoints,
  ...historyEndpoints,
  ...reviewEndpoints,
  ...whatIfEndpoints,
  ...episodeEndpoints,
  ...decisionEndpoints,
  ...raiseEndpoints,
  ...positionEndpoints,
  ...serviceEndpoints,
};

export type Endpoints = typeof endpoints;
export type Operation = keyof Endpoints;

type SchemaOf<Name extends Operation, Part extends string> =
  Endpoints[Name] extends Record<Part, infer Schema> ? Schema : z.ZodUndefined;

export type ApiResponse<Name extends Operation> = z.output<Endpoints[Name]['response']>;

/** As a client writes it. */
export type ApiQuery<Name extends Operation> = z.input<SchemaOf<Name, 'query'>>;
export type ApiBody<Name extends Operation> = z.input<SchemaOf<Name, 'body'>>;

/** As a handler gets it: checked, with defaults filled in, and times and durations in milliseconds. */
export type CheckedQuery<Name extends Operation> = z.output<SchemaOf<Name, 'query'>>;
export type CheckedBody<Name extends Operation> = z.output<SchemaOf<Name, 'body'>>;
