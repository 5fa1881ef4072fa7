import { z } from 'zod';

export const team = z
  .object({
    name: z.string(),
    groups: z.array(z.string()).describe('Patterns for the readers that it owns'),
    topics: z.array(z.string()).describe('Patterns for the topics that it owns'),
    clusters: z.array(z.string()).describe('Patterns for the clusters in which it owns them'),
    channels: z.array(z.string()),
    labels: z.record(z.string(), z.string()),
  })
  .meta({ id: 'Team' });

export type ApiTeam = z.infer<typeof team>;
