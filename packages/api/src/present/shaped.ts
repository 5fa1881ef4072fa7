import type { z } from 'zod';

/** Keeps the fields that the shape names, so that a presenter spells only those that change their name or unit. */
export function shaped<Shape extends z.ZodObject>({ shape }: Shape, fields: z.infer<Shape>): z.infer<Shape> {
  return Object.fromEntries(Object.keys(shape).map((name) => [name, fields[name]])) as z.infer<Shape>;
}
