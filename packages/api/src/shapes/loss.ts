import { LOSS_CAUSES } from '@tideline/core';
import { z } from 'zod';
import { commit, instant, offset, subscriptionNames, team } from './scalars';

const cause = z.enum(LOSS_CAUSES);
const certainty = z.enum(['certain', 'possible']);

const lossRange = z.object({
  partition: z.int(),
  from: offset,
  to: offset.describe('Exclusive'),
  lost: offset,
  cause,
  certainty,
  detectedAt: instant,
  recordsFrom: instant.nullable().describe("The span of the lost records' timestamps"),
  recordsTo: instant.nullable(),
});

const incidentFacts = {
  ...subscriptionNames,
  state: z.enum(['open', 'closed']).describe('Open until the commits are inside the log again'),
  atFirstSight: z.boolean().describe('Gone before Tideline first saw the subscription'),
  markersOnly: z.boolean().describe('Only gaps that may be transaction markers'),
};

export const loss = z
  .object({ id: z.string(), incidentId: z.string(), ...incidentFacts, ...lossRange.shape, team })
  .meta({ id: 'Loss', description: 'One unbroken run of lost offsets; `cause` is what began it' });

export const lossIncident = z
  .object({
    id: z.string(),
    ...incidentFacts,
    openedAt: instant,
    updatedAt: instant,
    closedAt: instant.nullable(),
    certainty,
    lost: offset,
    partitionCount: z.int(),
    causes: z.array(cause),
    recordsFrom: instant.nullable(),
    recordsTo: instant.nullable(),
    team,
  })
  .meta({ id: 'LossIncident' });

export const wholeLossIncident = lossIncident.extend({
  ranges: z.array(lossRange),
  commitsBefore: z.array(commit),
});

export type ApiLoss = z.infer<typeof loss>;
export type ApiLossRange = z.infer<typeof lossRange>;
export type ApiLossIncident = z.infer<typeof lossIncident>;
export type ApiWholeLossIncident = z.infer<typeof wholeLossIncident>;
