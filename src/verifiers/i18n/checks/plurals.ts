import { errorIf, type Fault } from '../finding.ts';
import { PLAIN } from '../formats/catalog.ts';
import { languageOfLocale } from '../formats/locale.ts';
import type { IcuPlural } from '../icu.ts';
import { wholeNumbersByCategory } from '../plural-rules.ts';
import type { MessagePair } from './comparison.ts';

/** CLDR gives these a form for one, but a noun after a number does not change, so `other` alone reads well. */
const UNINFLECTED = new Set('az bn eu fa fil hu hy ka kk ky mn tk tr ug uz'.split(' '));

export function checkPlurals(comparison: MessagePair): Fault | undefined {
  const { source, target, catalog, locale } = comparison;
  if (
    PLAIN in target.unit.forms &&
    PLAIN in source.unit.forms &&
    !source.unit.folded &&
    target.args.plurals.length === 0
  )
    return undefined;
  const filled = Object.keys(target.unit.forms).filter((form) => target.unit.forms[form]?.trim());
  if (catalog.format === 'po' && !(PLAIN in target.unit.forms)) {
    const indexes = Array.from(
      { length: catalog.pluralCount ?? Object.keys(target.unit.forms).length },
      (_, n) => `${n}`,
    );
    const lacks = indexes.filter((index) => !filled.includes(index));
    // Some headers count a form that only fractions reach, and gettext counts in whole numbers.
    const reached = locale ? wholeNumbersByCategory(locale, false).size : indexes.length;
    return lacking(lacks, !(indexes.length === 4 && reached === 3 && lacks.length === 1 && Number(lacks[0]) >= 2));
  }
  if (!locale) return undefined;
  if (target.args.plurals.length > 0) {
    const faults = target.args.plurals.map((plural) => checkIcu(plural, locale, catalog.format === 'arb'));
    return faults.find((fault) => fault?.severity === 'error') ?? faults.find(Boolean);
  }

  const needed = [...wholeNumbersByCategory(locale, source.unit.key.endsWith('_ordinal')).keys()];
  // Before version 21, i18next numbered the forms, or wrote "key" and "key_plural".
  if (filled.some((form) => /\d/.test(form))) {
    return lacking(
      needed.map((_, n) => `${n}`).filter((index) => !filled.includes(index)),
      false,
    );
  }
  if (filled.includes(PLAIN)) {
    const lacksPlural = 'plural' in source.unit.forms && needed.length === 2 && !filled.includes('plural');
    return lacksPlural ? lacking(['plural'], !UNINFLECTED.has(languageOfLocale(locale))) : undefined;
  }
  const lacks = needed.filter((category) => !filled.includes(category));
  // i18next falls back to another language; Rails and Android fall back to `other`.
  const otherServes = target.unit.folded !== '_' && filled.includes('other');
  const readsWell =
    (target.args.printed.size === 0 && filled.length > 1) ||
    lacks.join() === 'two' ||
    UNINFLECTED.has(languageOfLocale(locale)) ||
    source.texts.length === 1 ||
    isCoveredByOther(lacks, needed);
  return lacking(lacks, !(otherServes && readsWell));
}

function checkIcu(
  { ordinal, selectors, printsNumber }: IcuPlural,
  locale: string,
  isFlutter: boolean,
): Fault | undefined {
  const categories = wholeNumbersByCategory(locale, ordinal);
  if ([...categories.keys()].every((category) => selectors.includes(category))) return undefined;
  const isExact = (n: number): boolean => selectors.includes(`=${n}`);
  const lacks = [...categories]
    // Flutter reads =0, =1 and =2 as zero, one and two.
    .filter(([category]) => !(isFlutter && isExact(['zero', 'one', 'two'].indexOf(category))))
    .filter(
      ([category, numbers]) =>
        !selectors.includes(category) && !numbers.every((n) => isExact(n) || (n === 0 && numbers.length > 1)),
    )
    .map(([category]) => category);
  if (isCoveredByOther(lacks, [...categories.keys()]) || UNINFLECTED.has(languageOfLocale(locale))) return undefined;
  // `other` alone is a wording that suits any number. A singular and one plural is the source's grammar, copied.
  return lacking(lacks, !ordinal && printsNumber && selectors.includes('one') && lacks.includes('few'));
}

/** In Russian or Polish no whole number is `other`, so translators often put the `many` text there. */
function isCoveredByOther(lacks: readonly string[], needed: readonly string[]): boolean {
  return lacks.join() === 'many' && !needed.includes('other');
}

function lacking(lacks: string[], certain: boolean): Fault | undefined {
  if (lacks.length === 0) return undefined;
  return {
    kind: 'pluralForms',
    severity: errorIf(certain),
    reason: `lacks the plural forms ${lacks.join(', ')}`,
    lacks,
  };
}
