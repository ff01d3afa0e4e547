import type { Catalog, CatalogFormat } from '../../formats/catalogs/catalog.ts';
import { sourceForms } from './align.ts';
import { mayHoldPlaceholders, STYLE_NAMES, type StyleName, scan } from './styles.ts';

/** How a project writes placeholders. No file says so, so it is learnt from the source catalog. */
export interface Dialect {
  format: CatalogFormat;
  /** Every message is ICU. */
  icu: boolean;
  /** The styles that the source uses at all. */
  used: StyleName[];
  /** Those it uses so often that they cannot be prose. */
  usual: StyleName[];
}

export const ICU_ARGUMENT = /(?<!\{)\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,/;
const ICU_FORMAT = /(?<![{$%])\{\s*[A-Za-z]\w*\s*,\s*(?:number|date|time)\s*[,}]/;
const NATIVE: Partial<Record<CatalogFormat, StyleName[]>> = {
  android: ['printf'],
  strings: ['printf'],
  po: ['printf', 'python'],
  xliff: ['code'],
  properties: ['brace', 'expression'],
};
const USUAL_SHARE = 0.2;

export function learnDialect({ format, messages }: Catalog): Dialect {
  const counts = new Map<StyleName, number>();
  let icuMessages = 0;
  for (const message of messages) {
    const text = Object.values(sourceForms(message)).join('\n');
    if (!mayHoldPlaceholders(text)) continue;
    const isIcu = ICU_ARGUMENT.test(text) || ICU_FORMAT.test(text);
    if (isIcu) icuMessages++;
    const styles = isIcu ? (['brace'] as const) : scan(text, STYLE_NAMES, format).found.values();
    for (const style of new Set(styles)) counts.set(style, (counts.get(style) ?? 0) + 1);
  }
  const most = Math.max(1, ...counts.values());
  const bracesLead = counts.get('brace') === most;
  const icu = format === 'arb' || (icuMessages > 0 && bracesLead && (format === 'json' || format === 'yaml'));
  if (icu) return { format, icu, used: ['brace'], usual: ['brace'] };

  const native = NATIVE[format] ?? [];
  // Among single braces, "${price}" is a currency sign and "%{share}" a percent sign.
  const isSign = (style: StyleName): boolean =>
    (style === 'expression' || style === 'ruby') && (counts.get(style) ?? 0) < most * USUAL_SHARE && bracesLead;
  const used = STYLE_NAMES.filter((style) => native.includes(style) || (counts.has(style) && !isSign(style)));
  // "$5" is more often a price, so it takes several to make a convention.
  const least = (style: StyleName): number => Math.max(most * USUAL_SHARE, style === 'numbered' ? 5 : 1);
  const usual = used.filter((style) => native.includes(style) || (counts.get(style) ?? 0) >= least(style));
  return { format, icu, used, usual };
}
