/** Every CLDR rule has shown all its categories by here, bar those for millions. */
const SAMPLES = Array.from({ length: 201 }, (_, n) => n);
const CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other'] as const;
const known = new Map<string, Map<string, number[]>>();

/** The plural categories that whole numbers reach in a locale, each with its numbers up to 200. */
export function wholeNumbersByCategory(locale: string, ordinal: boolean): ReadonlyMap<string, number[]> {
  const key = `${locale} ${ordinal}`;
  let categories = known.get(key);
  if (!categories) {
    const rules = new Intl.PluralRules(locale, { type: ordinal ? 'ordinal' : 'cardinal' });
    const selected = SAMPLES.map((n) => rules.select(n));
    const reached = CATEGORIES.filter((category) => selected.includes(category));
    categories = new Map(reached.map((category) => [category, SAMPLES.filter((n) => selected[n] === category)]));
    known.set(key, categories);
  }
  return categories;
}
