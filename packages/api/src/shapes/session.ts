import { z } from 'zod';

export const role = z.enum(['viewer', 'operator', 'pusher']);

export const session = z.object({
  signInRequired: z.boolean().describe('False where anyone who can connect is an operator'),
  user: z
    .object({
      name: z.string(),
      role,
      teams: z.array(z.string()).optional().describe('The only teams that it may act for'),
    })
    .nullable(),
  methods: z.array(z.enum(['password', 'oidc'])),
});

export type Role = z.infer<typeof role>;
export type ApiSession = z.infer<typeof session>;
