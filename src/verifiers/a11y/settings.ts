import * as z from 'zod';
import { oneOrMany } from '../../core/policy/fields.ts';
import { applicationFields } from '../../core/policy/measured.ts';

const MAX_PAGES = 200;

const PagePath = z
  .string()
  .trim()
  .min(1)
  .refine((path) => !/^([a-z][a-z\d+.-]*:)?[/\\]{2}/i.test(path), 'give a path, such as /cart, with no host');

export const A11ySettings = z
  .strictObject({
    ...applicationFields,
    dir: z.string().min(1).optional().describe('In place of `start`: a built folder of the checkout, to be served.'),
    pages: oneOrMany(PagePath)
      .refine((pages) => pages.length > 0 && pages.length <= MAX_PAGES, `list 1 to ${MAX_PAGES} pages`)
      .default(['/'])
      .describe('The paths of the pages to check.'),
  })
  .refine(({ start, dir }) => !(start && dir), { path: ['dir'], error: 'give either start or dir' })
  .describe('The verifier behind the `no_new_accessibility_issues` claim.');
export type A11ySettings = z.infer<typeof A11ySettings>;
