import { z } from 'zod';

const pattern = z.string().min(1);

const patterns = z.union([pattern, z.array(pattern).min(1)], {
  error: 'must be a pattern, or a list of them',
});

export const patternList = z
  .union([pattern, z.array(pattern)], { error: 'must be a pattern, or a list of them' })
  .transform((given) => [given].flat());

/** What a rule or a route applies to. */
export const matcher = z.strictObject({
  cluster: patterns.optional(),
  topic: patterns.optional(),
  group: patterns.optional(),
  team: patterns.optional(),
});
