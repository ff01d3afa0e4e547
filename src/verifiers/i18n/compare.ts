import { clip } from '../../core/model/words.ts';
import { type Alignment, align, isBlank, joined, sourceForms, type Unit } from './align.ts';
import { type Arguments, readArguments } from './arguments.ts';
import type { MessagePair, MessageSide, TranslationCheck } from './checks/comparison.ts';
import { checkLocale } from './checks/locale.ts';
import { checkPlaceholders } from './checks/placeholders.ts';
import { checkPlurals } from './checks/plurals.ts';
import { hasLonePercent, LONE_PERCENT } from './checks/printf.ts';
import { checkSyntax } from './checks/syntax.ts';
import { checkTags } from './checks/tags.ts';
import { checkIdentical, checkLength, checkLineBreaks, checkNormalisation } from './checks/text.ts';
import { ICU_ARGUMENT, learnDialect, type MessageDialect } from './dialect.ts';
import { errorIf, type Fault, type TranslationFinding } from './finding.ts';
import { type Catalog, type Forms, type Message, PLAIN } from './formats/catalog.ts';
import { hasPluralRules, languageOfLocale } from './formats/locale.ts';
import { vueFault } from './vue.ts';

const CHECKS: TranslationCheck[] = [
  checkSyntax,
  checkPlaceholders,
  checkTags,
  checkPlurals,
  checkLineBreaks,
  checkLength,
  checkNormalisation,
  checkIdentical,
];

export interface CompareOptions {
  locale?: string;
  sourceLocale: string;
  maxLengthRatio: number;
  /** A regional catalog, which takes what it lacks from its language's. */
  inherits?: boolean;
}

/** A finding, with the messages it is about. */
export interface JudgedMessage {
  finding: TranslationFinding;
  source?: Unit;
  target?: Unit;
}

export interface Compared {
  alignment: Alignment;
  judged: JudgedMessage[];
}

const dialects = new WeakMap<Catalog, MessageDialect>();

function dialectOf(source: Catalog): MessageDialect {
  const dialect = dialects.get(source) ?? learnDialect(source);
  dialects.set(source, dialect);
  return dialect;
}

/** Judges a translation against its source. With no source, it is judged against the originals it carries. */
export function compareCatalogs(given: Catalog | undefined, catalog: Catalog, options: CompareOptions): Compared {
  const { locale, maxLengthRatio } = options;
  const source = given ?? { ...catalog, messages: catalog.messages.map(originalOf) };
  const dialect = dialectOf(source);
  const alignment = align(source, catalog);
  const sameLanguage = locale !== undefined && languageOfLocale(locale) === languageOfLocale(options.sourceLocale);
  const pluralLocale = locale && hasPluralRules(locale) ? locale : undefined;
  const textsNear = groupedTexts(source);
  const judged: JudgedMessage[] = [];
  const report = (fault: Fault, source: Unit | undefined, target: Unit | undefined): void => {
    judged.push({ finding: toFinding(fault, catalog.file, locale, source, target), source, target });
  };

  const judge = (unit: Unit, target: Unit | undefined): Fault[] => {
    const forms = sourceForms(unit);
    if (target && isUnremarkable(forms, unit, target, maxLengthRatio)) return [];
    if (unit.fixed || target?.fixed || (target && isBlank(forms))) return [];
    const severity = errorIf(!sameLanguage && !options.inherits && !isBlank(forms) && !isLocaleData(unit.key, catalog));
    if (!target) return [{ kind: 'missing', severity, reason: 'has no translation' }];
    if (isBlank(target.forms)) return [{ kind: 'empty', severity, reason: 'is empty' }];
    const faults: Fault[] = target.fuzzy
      ? [{ kind: 'fuzzy', severity: 'warning', reason: 'is marked as needing work' }]
      : [];
    // gettext never shows a fuzzy text.
    if (target.fuzzy && catalog.format === 'po') return faults;
    const [wanted, found] = readArguments(forms, target.forms, dialect, unit.literal || target.literal);
    const comparison: MessagePair = {
      source: side(unit, forms, wanted),
      target: side(target, target.forms, found),
      catalog,
      dialect,
      locale: pluralLocale,
      sameLanguage,
      maxLengthRatio,
      isPassedNearby: (name) => textsNear(unit.key).includes(name),
    };
    for (const check of CHECKS) {
      const fault = check(comparison);
      if (fault) faults.push(fault);
    }
    return faults;
  };

  for (const pair of alignment.pairs) {
    for (const fault of judge(pair.source, pair.target)) report(fault, pair.source, pair.target);
  }
  for (const unit of alignment.extra) {
    if (!unit.fixed) report({ kind: 'extra', severity: 'warning', reason: 'is not in the source' }, undefined, unit);
    // The template may be the stale one, and gettext uses this entry whatever the template says.
    if (catalog.format !== 'po' || isBlank(unit.forms)) continue;
    for (const fault of judge(originalOf(unit), unit))
      if (fault.severity === 'error') report(fault, originalOf(unit), unit);
  }
  for (const unit of alignment.repeated) {
    const severity = errorIf(catalog.format === 'android' || catalog.format === 'po');
    if (catalog.format !== 'yaml') report({ kind: 'duplicate', severity, reason: 'is defined twice' }, undefined, unit);
  }
  const whole = checkLocale(source, catalog, alignment, locale);
  return { alignment, judged: whole ? [{ finding: whole }, ...judged] : judged };
}

/** The faults that a source catalog has by itself. */
export function checkSource(source: Catalog): JudgedMessage[] {
  const dialect = dialectOf(source);
  return source.messages.flatMap((unit) => {
    const forms = sourceForms(unit);
    const text = joined(forms);
    const error = /[{}]/.test(text) ? readArguments(forms, {}, dialect)[0].error : undefined;
    const refusal = unit.fault ?? runtimeFault(unit, Object.values(forms), dialect);
    const reason = refusal ?? (error && `is not valid ICU: ${error}`);
    if (!reason) return [];
    // Other braces in a source text may be a code sample that never meets the formatter.
    const severity = errorIf(Boolean(refusal) || source.format === 'arb' || ICU_ARGUMENT.test(text));
    const finding = toFinding({ kind: 'syntax', severity, reason }, source.file, undefined, undefined, unit);
    return [{ finding, target: unit }];
  });
}

function runtimeFault({ printf }: Message, texts: string[], dialect: MessageDialect): string | undefined {
  if (dialect.vue) return texts.map(vueFault).find(Boolean);
  // Only a numbered placeholder shows that a source text is formatted at all.
  const crashes = (text: string): boolean => printf === 'java' && /%\d+\$/.test(text) && hasLonePercent(text, printf);
  return texts.some(crashes) ? LONE_PERCENT : undefined;
}

/** Words on one line, with no placeholder, tag or accent that could combine. */
const SIMPLE_TEXT = /^[^\u02ff-\uffff{}%$<@|\n]+$/;

/** Most messages give no check anything to look at. */
function isUnremarkable(forms: Forms, source: Unit, target: Unit, maxLengthRatio: number): boolean {
  const [wanted = '', given = ''] = [forms[PLAIN], target.forms[PLAIN]];
  if (source.folded || target.folded || target.fuzzy || target.fault || source.maxLength || target.maxLength)
    return false;
  const fits = given.length <= wanted.length * maxLengthRatio && given.trim() !== '';
  return fits && given !== wanted && SIMPLE_TEXT.test(wanted) && SIMPLE_TEXT.test(given);
}

/** Rails keeps separators and units beside its texts, and a locale may well leave one blank. */
function isLocaleData(key: string, { format }: Catalog): boolean {
  return format === 'yaml' && /^(number\.|support\.array\.|time\.[ap]m$)/.test(key);
}

/** Gives the source texts of all keys that share a key's parent. */
function groupedTexts({ messages }: Catalog): (key: string) => string {
  const groups = new Map<string, string>();
  const parentOf = (key: string): string => key.slice(0, key.lastIndexOf('.') + 1);
  return (key) => {
    for (const message of groups.size === 0 ? messages : []) {
      const parent = parentOf(message.key);
      groups.set(parent, `${groups.get(parent) ?? ''} ${Object.values(message.forms)}`);
    }
    return (parentOf(key) && groups.get(parentOf(key))) ?? '';
  };
}

function originalOf(message: Message): Message {
  return { ...message, forms: message.original ?? {} };
}

function side(unit: Unit, forms: Forms, args: Arguments): MessageSide {
  return { unit, texts: Object.values(forms).filter((text) => text.trim() !== ''), args };
}

function toFinding(fault: Fault, file: string, locale?: string, source?: Unit, target?: Unit): TranslationFinding {
  const { kind, severity, ...details } = fault;
  const shown = (forms: Forms): string => clip(Object.values(forms).join(' | '), 200);
  const texts = source &&
    target &&
    severity === 'error' &&
    kind !== 'empty' && { source: shown(sourceForms(source)), target: shown(target.forms) };
  return { kind, key: (source ?? target)?.key ?? '', severity, file, line: target?.line, locale, ...details, ...texts };
}
