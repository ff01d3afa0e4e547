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
    return Intl.PluralRules.supportedLocalesOf(tag)[0];
  } catch {
    return undefined;
  }
}

export function languageOf(locale: string): string {
  return locale.replace(/[-_].*/, '').toLowerCase();
}
