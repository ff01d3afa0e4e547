import { joined, sourceForms } from './align.ts';
import type { Catalog, CatalogFormat } from './formats/catalog.ts';
import { mayHoldPlaceholders, STYLE_NAMES, type StyleName, scan } from './styles.ts';

/** How a project writes placeholders. No file says so, so it is learnt from the source catalog. */
export interface MessageDialect {
  format: CatalogFormat;
  /** Every message is ICU. */
  icu: boolean;
  /** Every message is compiled by vue-i18n. */
  vue: boolean;
  /** The styles that the source uses at all. */
  used: StyleName[];
  /** Those it uses so often that they cannot be prose. */
  usual: StyleName[];
}

export const ICU_ARGUMENT = /(?<!\{)\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,/;
const ICU_FORMAT = /(?<![{$%])\{\s*[A-Za-z]\w*\s*,\s*(?:number|date|time)\s*[,}]/;
const VUE_LITERAL = /\{\s*'[@|{}$]'\s*\}/;
const NATIVE: Partial<Record<CatalogFormat, StyleName[]>> = {
  android: ['printf'],
  strings: ['printf'],
  po: ['printf', 'python'],
  xliff: ['code'],
  properties: ['brace', 'expression'],
};
const NEVER_PROSE: StyleName[] = ['code', 'mustache', 'ruby', 'python', 'percent'];
const USUAL_SHARE = 0.2;
/** This many messages in one style are no accident. */
const CONVENTION = 5;

export function learnDialect(catalog: Catalog): MessageDialect {
  const { format, messages } = catalog;
  const counts = new Map<StyleName, number>();
  let icuMessages = 0;
  for (const message of messages) {
    const text = joined(sourceForms(message));
    if (!mayHoldPlaceholders(text)) continue;
    const isIcu = ICU_ARGUMENT.test(text) || ICU_FORMAT.test(text);
    if (isIcu) icuMessages++;
    const styles = isIcu ? (['brace'] as const) : scan(text, STYLE_NAMES, format).found.values();
    for (const style of new Set(styles)) counts.set(style, (counts.get(style) ?? 0) + 1);
  }
  const most = Math.max(1, ...counts.values());
  const bracesLead = counts.get('brace') === most;
  const icu = format === 'arb' || (icuMessages > 0 && bracesLead && (format === 'json' || format === 'yaml'));
  if (icu) return { format, icu, vue: false, used: ['brace'], usual: ['brace'] };

  const native = NATIVE[format] ?? [];
  // Among single braces, "${price}" is a currency sign and "%{share}" a percent sign.
  const isSign = (style: StyleName): boolean =>
    (style === 'expression' || style === 'ruby') && (counts.get(style) ?? 0) < most * USUAL_SHARE && bracesLead;
  const used = STYLE_NAMES.filter((style) => native.includes(style) || (counts.has(style) && !isSign(style)));
  const doubleBracesLead = counts.get('mustache') === most;
  const isUsual = (style: StyleName): boolean => {
    const uses = counts.get(style) ?? 0;
    if (native.includes(style) || NEVER_PROSE.includes(style)) return true;
    if (uses >= CONVENTION && !(style === 'brace' && doubleBracesLead)) return true;
    // "$5" is more often a price.
    return style !== 'numbered' && uses >= most * USUAL_SHARE;
  };
  const usual = used.filter(isUsual);
  return { format, icu, vue: !doubleBracesLead && isForVue(catalog), used, usual };
}

function isForVue({ file, format, locale, messages, besideVue }: Catalog): boolean {
  // A Vue project may also hold catalogs for Rails, which start with their locale, or for a browser extension.
  if ((format !== 'json' && format !== 'yaml') || locale || /(^|\/)_locales\//.test(file)) return false;
  return besideVue === true || messages.some(({ forms }) => VUE_LITERAL.test(joined(forms)));
}
