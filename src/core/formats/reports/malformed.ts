import type * as z from 'zod';
import { PermitError } from '../../model/errors.ts';

/** The cause must quote nothing of the file, which may hold a secret. */
export function malformed(cause: string): PermitError {
  return new PermitError('UNREADABLE', `${cause}. Generate the file again, and check that its writer finished.`);
}

/** Parses with a schema, naming the field that does not fit. */
export function shaped<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const path = result.error.issues[0]?.path ?? [];
  // A key of a map is the file's own text, so only plain field names are shown.
  const field = path.map((key) => (/^(\d+|[a-zA-Z_-]{1,24})$/.test(String(key)) ? String(key) : '*')).join('.');
  throw malformed(`The ${what} is malformed: ${field || 'its top level'} is missing or of the wrong type`);
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
