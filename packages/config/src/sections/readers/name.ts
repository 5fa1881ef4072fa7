import { z } from 'zod';

export const sourceName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,99}$/, 'must be up to 100 ASCII letters, digits, dots, dashes or underscores')
  .describe('History and alerts are kept under this name');
