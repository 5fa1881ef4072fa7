import type { z } from 'zod';
import type { Asker } from './ask';

export interface Scope {
  cluster?: string | undefined;
  team?: string | undefined;
}

export interface Tool<Input extends Scope = Scope, Result extends object = object> {
  title: string;
  description: string;
  input: z.ZodType<Input>;
  /** Fields that it does not name are left out of the reply. */
  result: z.ZodType<Result>;
  /** A list that has pages gives `limit` rows. Every other list comes worst first, as its end may be cut. */
  answer(asker: Asker, input: Input, limit: number): Promise<{ summary: string; result: Result }>;
}

export function tool<Input extends Scope, Result extends object>(definition: Tool<Input, Result>): Tool {
  return definition;
}
