import { z } from 'zod';
import { splitAtCommas } from '../fields';

const pattern = z.string().min(1);

const patterns = z.union([pattern, z.array(pattern).min(1)], {
  error: 'must be a pattern, or a list of them',
});

/** For names that hold no comma, so that `orders, payments` cannot be meant as one. */
const splitPatterns = patterns.transform((given) =>
  given.includes(',') || Array.isArray(given) ? [given].flat().flatMap(splitAtCommas) : given,
);

/** What a rule or a route applies to. */
export const matcher = z.strictObject({
  cluster: splitPatterns.optional(),
  topic: splitPatterns.optional(),
  group: patterns.optional(),
  team: patterns.optional(),
});
