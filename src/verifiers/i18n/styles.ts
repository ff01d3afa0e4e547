import type { CatalogFormat } from './formats/catalog.ts';

interface Style {
  pattern: RegExp;
  /** Stands in for `pattern` in the formats whose own style is printf. */
  amidPrintf?: RegExp;
  /** The placeholders that one match stands for, spelled so that equal ones compare equal. */
  names: (match: string[], state: { format: CatalogFormat; position: number }) => string[];
}

const PRINTF_FORMATS: CatalogFormat[] = ['android', 'strings', 'po'];

const asWritten: Style['names'] = ([all = '']) => [all];

/** Every way to write a placeholder outside ICU, in the order in which they take their text. */
export const STYLES = {
  code: { pattern: /⟦[^⟦⟧]*⟧/g, names: asWritten },
  mustache: {
    pattern: /\{\{\{?\s*-?\s*([^{},|:\s][^{},|:]*)(?:[,|:][^{}]*)?\}\}\}?/g,
    // Symfony replaces the exact text, spaces included.
    names: ([all = '', name = ''], { format }) => [format === 'xliff' ? all : `{{${name.trim()}}}`],
  },
  ruby: { pattern: /%\{([\p{L}\w.|-]+)\}|%<(\w+)>[-+#\d.]*[a-z]?/gu, names: ([, a, b]) => [`%{${a ?? b}}`] },
  expression: {
    pattern: /\$\{([^{}]+)\}/g,
    names: ([, body = '']) => {
      const variables = body.replace(/'[^']*'|"[^"]*"/g, '').match(/(?<![\w.])[A-Za-z_][\w.]*/g) ?? [];
      return variables
        .filter((word) => !/^(true|false|null|empty|not|and|or|eq|ne|[gl][te])$/.test(word))
        .map((name) => `\${${name}}`);
    },
  },
  python: {
    pattern: /%%|%\(([^()\s]+)\)[-+#\d.]*([a-zA-Z])?/g,
    names: ([, name, type]) => (name ? [`%(${name})${type ? typeOf(type) : ''}`] : []),
  },
  percent: {
    // "%s%", "%ld%%" and "%dx%d" are printf.
    pattern:
      /%(?![sd]%|(?:ll?|z)[diu]%|(?:[sd]|ll?[diu])\w%[\d$.]*l{0,2}[sdiuf@]|[A-F\d]{2}%)[A-Za-z_][\w.-]*(?<=\w\w)%/g,
    // Where printf is the rule, so is "%dmin%dsec".
    amidPrintf:
      /%(?![sd]%|(?:ll?|z)[diu]%|l{0,2}[sdiuf][\w.-]*%[\d$.]*l{0,2}[sdiuf@]|[A-F\d]{2}%)[A-Za-z_][\w.-]*(?<=\w\w)%/g,
    names: asWritten,
  },
  dollar: { pattern: /\$[A-Za-z]\w*\$/g, names: ([all = '']) => [all.toUpperCase()] },
  printf: {
    pattern: /%%|%#@\w+@|%(?:(\d+)\$)?[-+#,']*\d*(?:\.(?:\d+|\*))?(?:hh?|ll?|[qzjt])?([sSdiuf@xXc])/g,
    names: ([all = '', position, type], state) => {
      if (!type) return all === '%%' ? [] : [all];
      return [`%${position ?? ++state.position}$${typeOf(type)}`];
    },
  },
  numbered: { pattern: /(?<![\w%])(?:%\d|\$[1-9])(?![\d$]|[.,]\d|[A-F])/g, names: asWritten },
  brace: {
    pattern: /\{\s*([\p{L}\w][\p{L}\w.-]*)?\s*(?:[,:!][^{}]*)?\}/gu,
    // MessageFormat has no unnamed arguments, so there "{}" is text.
    names: ([all, name], state) =>
      name || (all === '{}' && state.format !== 'properties') ? [`{${name ?? state.position++}}`] : [],
  },
} satisfies Record<string, Style>;

export type StyleName = keyof typeof STYLES;
export const STYLE_NAMES = Object.keys(STYLES) as StyleName[];

function typeOf(conversion: string): string {
  return { i: 'd', u: 'd', r: 's', S: 's', X: 'x' }[conversion] ?? conversion;
}

export function mayHoldPlaceholders(text: string): boolean {
  return /[{}%$⟦]/.test(text);
}

/** Percent signs that belong to an encoded address. */
const ENCODED_URL = /\bhttps?:\/\/[^\s"<]+/g;

/** The placeholders of a text with the style of each, and the words around them. */
export function scan(
  text: string,
  styles: readonly StyleName[],
  format: CatalogFormat,
): { found: Map<string, StyleName>; rest: string } {
  const found = new Map<string, StyleName>();
  if (styles.length === 0) return { found, rest: text };
  let rest = text.replace(ENCODED_URL, (url) => url.replace(/%[\dA-Fa-f]{2}/g, ''));
  for (const style of styles) {
    const state = { format, position: 0 };
    const { pattern, amidPrintf = pattern }: Style = STYLES[style];
    rest = rest.replace(PRINTF_FORMATS.includes(format) ? amidPrintf : pattern, (...match: string[]) => {
      for (const name of STYLES[style].names(match, state)) found.set(name, style);
      return '□';
    });
  }
  return { found, rest };
}
