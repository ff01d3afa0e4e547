import type { Alignment } from '../align.ts';
import { type TranslationFinding, unchecked } from '../finding.ts';
import type { Catalog } from '../formats/catalog.ts';
import { languageOfLocale, parseLocale } from '../formats/locale.ts';

/** Rails and Flutter file a catalog under the locale it declares, so a copied header replaces the source's texts. */
export function checkLocale(
  source: Catalog,
  target: Catalog,
  { pairs }: Alignment,
  locale?: string,
): TranslationFinding | undefined {
  if (!locale) {
    const hasPlurals = pairs.some(({ target: unit }) => {
      const forms = Object.entries(unit?.forms ?? {});
      return forms.some(([form, text]) => /^[a-z]/.test(form) || /,\s*plural\s*,/.test(text));
    });
    return hasPlurals
      ? unchecked(target.file, 'its locale is unknown, so plural forms were not checked. Pass --locale')
      : undefined;
  }
  const declared = parseLocale(target.locale ?? '');
  const isCopied =
    declared && target.locale === source.locale && languageOfLocale(declared) !== languageOfLocale(locale);
  if (!isCopied || (target.format !== 'yaml' && target.format !== 'arb')) return undefined;
  const reason = `declares the source's locale, ${target.locale}, instead of ${locale}`;
  return { kind: 'locale', key: '', severity: 'error', file: target.file, locale, reason };
}
