import * as z from 'zod';
import { Globs } from '../../core/policy/fields.ts';

const Locale = z.string().regex(/^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*$/, 'Expected a locale such as en or pt-BR');

const CatalogLayout = z.strictObject({
  source: z.string().min(1).describe('The source catalog, as a path from the repository root.'),
  targets: z
    .string()
    .regex(/^(?:(?!\{locale\}).)*\{locale\}(?:(?!\{locale\}).)*$/, 'Expected a path that holds {locale} once')
    .describe('Its translations: a path with {locale} where the locale stands, such as texts/{locale}.json.'),
});

export const I18nSettings = z
  .strictObject({
    sourceLocale: Locale.default('en').describe('The locale that the others are translated from.'),
    catalogs: z
      .array(CatalogLayout)
      .default([])
      .describe("Catalogs in an unusual layout. The rest are paired by each format's usual layout."),
    ignore: Globs.default([]).describe('Globs of files that are not catalogs, such as fixtures.'),
    maxLengthRatio: z
      .number()
      .min(1)
      .default(2.5)
      .describe('A translation this many times as wide as its source gets a warning. Short texts have more room.'),
  })
  .describe('How the i18n verifier finds and judges translation catalogs.');
export type I18nSettings = z.infer<typeof I18nSettings>;
