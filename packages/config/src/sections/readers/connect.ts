import { z } from 'zod';
import { httpUrl, type ReadContext } from '../../fields';
import { sourceName } from './name';

export const connectReader = (_where: ReadContext) =>
  z.strictObject({ type: z.literal('connect'), name: sourceName, url: httpUrl() });
