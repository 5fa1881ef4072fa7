import { z } from 'zod';
import { filePath, type ReadContext } from '../../fields';
import { sourceName } from './name';

export const sparkReader = (where: ReadContext) =>
  z.strictObject({
    type: z.literal('spark'),
    name: sourceName,
    checkpoint: filePath(where),
    topics: z
      .array(z.string())
      .default([])
      .transform((include) => ({ include, exclude: [] })),
  });
