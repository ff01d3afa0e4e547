import type * as z from 'zod';

/** Undefined for text that is not JSON of this shape. */
export function readJsonAs<T>(schema: z.ZodType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}
