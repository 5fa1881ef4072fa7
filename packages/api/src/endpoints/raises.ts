import { z } from 'zod';
import * as by from '../query/parameters';
import { hold, raise } from '../shapes/raise';
import { nextCursor } from '../shapes/scalars';
import type { Endpoint } from './endpoint';
import { listOf } from './endpoint';

const { author } = by;
const filter = z.strictObject({
  cluster: by.name.optional(),
  topic: by.name.optional(),
  team: by.team,
  ended: by.flag.optional().describe('Both kinds by default'),
  ...by.paging,
});

export const raiseEndpoints = {
  listRaises: {
    path: '/raises',
    summary: 'Limits that went up for a reader at risk, and their undo; newest first',
    query: filter,
    ...listOf('raises', raise, { nextCursor }),
  },
  keepRaise: {
    method: 'POST',
    path: '/raises/{id}/permanent',
    summary: 'Mark a raise as permanent, which ends it and any hold on its topic',
    body: z.strictObject({ author }),
    response: z.object({ raise }),
  },
  listHolds: {
    path: '/holds',
    summary: 'Raises that Tideline applies itself; newest first',
    query: filter,
    ...listOf('holds', hold, { nextCursor }),
  },
  addHold: {
    method: 'POST',
    path: '/holds',
    summary: 'Have the agent raise retention at its next poll; the hold shows how it went',
    body: z.strictObject({
      ...by.subscription,
      buys: by.duration.prefault('1d'),
      author,
      requestId: by.requestId,
    }),
    response: z.object({ hold }),
    status: 202,
  },
  getHold: { method: 'GET', path: '/holds/{id}', summary: 'One hold', response: z.object({ hold }) },
  releaseHold: {
    method: 'DELETE',
    path: '/holds/{id}',
    summary: 'Have the agent put the limits back; refused while a reader needs them',
    query: z.strictObject({ author }),
    response: z.object({ hold }),
  },
} as const satisfies Record<string, Endpoint>;
