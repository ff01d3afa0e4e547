import { posix } from 'node:path';
import { globMatcher } from '../../core/formats/globs.ts';
import { formatOf } from './formats/index.ts';
import { languageOfLocale, parseLocale } from './formats/locale.ts';
import { localeSlots, SLOT, type Slot } from './locale-slots.ts';
import type { I18nSettings } from './settings.ts';

export interface Translation {
  path: string;
  locale?: string;
  /** Unset when none was found. gettext and XLIFF files can do without. */
  source?: string;
  inherits: boolean;
}

export interface Layout {
  sources: Set<string>;
  translations: Map<string, Translation>;
}

const CATALOG_WORD = /locale|i18n|l10n|intl|translat|(?<![a-z])(lang(uage)?s?|messages|strings|nls)(?![a-z])/i;
const NOT_OURS = /(^|\/)(node_modules|__fixtures__|fixtures|testdata)\//;
const UNSUPPORTED = /\.(xcstrings|stringsdict)$/;

/** Finds the catalogs among a tree's paths and pairs each translation with its source. Reads no file. */
export function findCatalogs(paths: readonly string[], settings: I18nSettings): Layout {
  const isIgnored = globMatcher(settings.ignore);
  const files = paths.filter((path) => formatOf(path) && !isIgnored(path));
  const present = new Set(files);
  const templates = files.filter((path) => path.endsWith('.pot'));
  const slots = new Map(files.map((path) => [path, NOT_OURS.test(path) ? [] : likelySlots(path)]));
  const families = new Map<string, Map<string, string>>();
  for (const [path, found] of slots) {
    for (const { pattern, locale } of found)
      families.set(pattern, (families.get(pattern) ?? new Map()).set(locale, path));
  }

  const sourceFor = ({ pattern, bare }: Slot, path: string): string | undefined => {
    const family = families.get(pattern) ?? new Map<string, string>();
    const wanted = parseLocale(settings.sourceLocale) ?? settings.sourceLocale;
    const near = [
      languageOfLocale(wanted),
      ...[...family.keys()].filter((tag) => languageOfLocale(tag) === languageOfLocale(wanted)),
    ];
    const named = [wanted, `${wanted}-US`, ...near].map((locale) => family.get(locale));
    const unnamed = bare && present.has(bare) ? bare : undefined;
    // A Java or Android default bundle is complete, while its English one is often left empty.
    const ordered = /\.(properties|xml)$/.test(path) ? [unnamed, ...named] : [named[0], unnamed, ...named];
    return path.endsWith('.po') ? (named[0] ?? templateFor(path, templates)) : ordered.find(Boolean);
  };

  const layout: Layout = { sources: new Set(settings.catalogs.map(({ source }) => source)), translations: new Map() };
  for (const [path, found] of slots) {
    const explicit = explicitTranslation(path, settings);
    const slot = found.find((candidate) => sourceFor(candidate, path)) ?? found[0];
    const source = explicit?.source ?? (slot && sourceFor(slot, path));
    const isBilingual = /\.(po|xlf|xliff)$/.test(path) && !NOT_OURS.test(path);
    if (source) layout.sources.add(source);
    else if (!isBilingual && !(slot && (CATALOG_WORD.test(path) || /\.(arb|strings|xml)$/.test(path)))) continue;
    const language = slot && languageOfLocale(slot.locale);
    const inherits = Boolean(slot && language && language !== slot.locale && families.get(slot.pattern)?.has(language));
    layout.translations.set(path, explicit ?? { path, locale: slot?.locale, source, inherits });
  }
  for (const path of files) {
    if (!NOT_OURS.test(path) && /(^|\/)values\/strings\.xml$|\.pot$/.test(path)) layout.sources.add(path);
  }
  for (const source of layout.sources) layout.translations.delete(source);
  return layout;
}

/** Translations in a format that has no reader. */
export function isUnsupportedCatalog(path: string, settings: I18nSettings): boolean {
  if (formatOf(path) || NOT_OURS.test(path)) return false;
  const isTranslated = /\.(ftl|resx|resw|php|toml|ini|ts|js)$/.test(path) && localeSlots(path).length > 0;
  const inCatalogFolder = /(^|\/)(_?locales?|i18n|l10n|langs?|translations?)\//i.test(path) || /\.res[xw]$/.test(path);
  return (UNSUPPORTED.test(path) || (isTranslated && inCatalogFolder)) && !globMatcher(settings.ignore)(path);
}

/** Whether a changed path is worth listing the whole tree for. */
export function mayBeCatalog(path: string, { catalogs }: I18nSettings): boolean {
  const format = formatOf(path);
  if (format !== 'json' && format !== 'yaml') return format !== undefined;
  return catalogs.length > 0 || CATALOG_WORD.test(path) || likelySlots(path).length > 0;
}

/** JSON and YAML hold much else, so their path has to say that they are translations. */
function likelySlots(path: string): Slot[] {
  const format = formatOf(path);
  if ((format !== 'json' && format !== 'yaml') || CATALOG_WORD.test(path)) return localeSlots(path);
  return localeSlots(path).filter(({ pattern }) => posix.parse(pattern).name === SLOT);
}

/** The nearest template of the same name, or the only one in the same folder. */
function templateFor(path: string, templates: readonly string[]): string | undefined {
  const { dir, name } = posix.parse(path);
  const beside = templates.filter((template) => posix.dirname(template) === (dir || '.'));
  const above = templates.filter((template) => {
    const folder = posix.parse(template).dir.replace(/(^|\/)templates(\/LC_MESSAGES)?$/, '');
    return posix.parse(template).name === name && (folder === '' || path.startsWith(`${folder}/`));
  });
  return above.sort((a, b) => b.length - a.length)[0] ?? (beside.length === 1 ? beside[0] : undefined);
}

function explicitTranslation(path: string, { catalogs }: I18nSettings): Translation | undefined {
  for (const { source, targets } of catalogs) {
    const [before = '', after = ''] = targets.split('{locale}');
    const spelling = path.slice(before.length, path.length - after.length);
    if (path === before + spelling + after && /^[\w@+-]+$/.test(spelling)) {
      return { path, source, locale: parseLocale(spelling), inherits: false };
    }
  }
  return undefined;
}
