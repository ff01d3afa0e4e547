const SPELLING = /^(?:b\+)?([a-z]{2,3})((?:[-_+](?:r?[A-Za-z]{2}|[A-Za-z]{4}|\d{3}|valencia)){0,2})(?:@\w+)?$/;
const parsed = new Map<string, string | undefined>();

/** `pt_BR`, `pt-rBR` or `b+sr+Latn` as a BCP 47 tag. Undefined unless CLDR knows the language. */
export function parseLocale(spelling: string): string | undefined {
  if (!parsed.has(spelling)) parsed.set(spelling, toTag(spelling));
  return parsed.get(spelling);
}

function toTag(spelling: string): string | undefined {
  const [, language, rest = ''] = SPELLING.exec(spelling) ?? [];
  // A script is capitalised in practice, which keeps words such as "to-date" out.
  if (!language || /[-_+](?!han[st]|latn|cyrl)[a-z]{4}(?![a-z])/.test(rest)) return undefined;
  try {
    const tag = language + rest.replace(/[_+]/g, '-').replace(/-r([A-Za-z]{2})\b/, '-$1');
    const [canonical = tag] = Intl.getCanonicalLocales(tag);
    // Retired three-letter codes such as "src" and "mac" are far more often folder names.
    if (language.length === 3 && languageOfLocale(canonical) !== language) return undefined;
    const isKnown = hasPluralRules(canonical) || ((language.length === 2 || rest !== '') && hasName(language));
    return isKnown ? canonical : undefined;
  } catch {
    return undefined;
  }
}

export function hasPluralRules(locale: string): boolean {
  return Intl.PluralRules.supportedLocalesOf(locale).length > 0;
}

function hasName(language: string): boolean {
  return new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(language) !== undefined;
}

export function languageOfLocale(locale: string): string {
  return locale.replace(/[-_].*/, '').toLowerCase();
}
