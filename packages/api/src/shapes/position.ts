import { z } from 'zod';
import { instant, offset } from './scalars';

export const position = z.object({ topic: z.string(), partition: z.int(), offset });

export const pushedPosition = z.object({
  cluster: z.string(),
  reader: z.string(),
  ...position.shape,
  pushedAt: instant,
});

export type ApiPosition = z.infer<typeof position>;
export type ApiPushedPosition = z.infer<typeof pushedPosition>;
