import { joined } from './align.ts';
import { ICU_ARGUMENT, type MessageDialect } from './dialect.ts';
import { type Forms, PLAIN } from './formats/catalog.ts';
import { type IcuMessage, parseIcu } from './icu.ts';
import { mayHoldPlaceholders, STYLES, type StyleName, scan } from './styles.ts';

export interface Arguments extends IcuMessage {
  /** What each plural form prints. */
  byForm: Map<string, Set<string>>;
  /** Written in a style that is rare in this catalog, so perhaps only prose. */
  doubtful: Set<string>;
  /** Why the text is no valid ICU. */
  error?: string;
}

const NONE: Arguments = noArguments();
const DATE_PATTERN = /%[-_^]?[YyBbHIMmAaejpZ](?![A-Za-z_%]{2}|\w*\$)/;
const PERCENTAGE = /\d%-?[a-z]{2}/;

/** Reads a message and its translation by the same rules. */
export function readArguments(
  source: Forms,
  target: Forms,
  dialect: MessageDialect,
  literal = false,
): [Arguments, Arguments] {
  const sourceText = joined(source);
  const targetText = joined(target);
  if (!mayHoldPlaceholders(sourceText) && !mayHoldPlaceholders(targetText)) return [NONE, NONE];
  const noPrintf =
    literal ||
    DATE_PATTERN.test(sourceText.replaceAll('%%', '')) ||
    PERCENTAGE.test(sourceText) ||
    isOnlyPercentSign(sourceText, targetText);
  const styles = dialect.used.filter((style) => !(noPrintf && style === 'printf'));
  const read = (forms: Forms, icu: boolean): Arguments => argumentsOf(forms, icu, styles, dialect);

  if (dialect.icu || ICU_ARGUMENT.test(sourceText) || ICU_ARGUMENT.test(targetText)) {
    const wanted = read(source, true);
    if (!wanted.error || ICU_ARGUMENT.test(sourceText)) return [wanted, read(target, true)];
  }
  const [wanted, given] = [read(source, false), read(target, false)];
  // Single braces in JSON are ICU or close to it: where the source parses, a translation must too.
  const text = target[PLAIN] ?? '';
  const isSimpleIcu =
    dialect.format === 'json' &&
    dialect.usual.includes('brace') &&
    !dialect.used.includes('mustache') &&
    !sourceText.includes('{{');
  if (isSimpleIcu && wanted.printed.size > 0 && !('error' in parseIcu(sourceText, false))) {
    const parsed = parseIcu(text, false);
    if ('error' in parsed) given.error = parsed.error;
  }
  if (dialect.icu) wanted.error = read(source, true).error;
  return [wanted, given];
}

/** "100%ig" and "%50si" read as printf, but not in the translation of a text that is never formatted. */
function isOnlyPercentSign(source: string, target: string): boolean {
  const isFormatted = source.replaceAll('%%', '').search(STYLES.printf.pattern) >= 0;
  return !isFormatted && (source.includes('%') || /\d%|%\d+[a-z]/.test(target));
}

function noArguments(): Arguments {
  return { printed: new Set(), needed: new Set(), plurals: [], byForm: new Map(), doubtful: new Set() };
}

function argumentsOf(forms: Forms, icu: boolean, styles: readonly StyleName[], dialect: MessageDialect): Arguments {
  const all = noArguments();
  const scanned = icu ? styles.filter((style) => style === 'code') : styles;
  for (const [form, text] of Object.entries(forms)) {
    const printed = new Set<string>();
    if (text.trim() !== '') all.byForm.set(form, printed);
    if (!mayHoldPlaceholders(text)) continue;
    const { found, rest } = scan(text, scanned, dialect.format);
    for (const [name, style] of found) {
      printed.add(name);
      if (!dialect.usual.includes(style)) all.doubtful.add(name);
    }
    const parsed = icu ? parseOnce(rest, dialect) : undefined;
    if (parsed && 'error' in parsed) all.error = parsed.error;
    else if (parsed) {
      for (const name of parsed.printed) printed.add(name);
      for (const name of parsed.needed) all.needed.add(name);
      all.plurals.push(...parsed.plurals);
    }
    for (const name of printed) {
      all.printed.add(name);
      all.needed.add(name);
    }
  }
  return all;
}

const parses = new WeakMap<MessageDialect, Map<string, ReturnType<typeof parseIcu>>>();

/** A source text is read once for each of its translations, and most texts are the same at base and head. */
function parseOnce(whole: string, dialect: MessageDialect): ReturnType<typeof parseIcu> {
  // The parser is slow, and the words around the arguments matter to it only if they can quote.
  const [start, end] = [whole.indexOf('{'), whole.lastIndexOf('}')];
  const isEnclosed = start >= 0 && start < end && end > whole.lastIndexOf('{') && !whole.includes("'");
  const text = isEnclosed ? whole.slice(start, end + 1) : whole;
  const known = parses.get(dialect) ?? new Map<string, ReturnType<typeof parseIcu>>();
  const parsed = known.get(text) ?? parseIcu(text, dialect.icu && dialect.format !== 'arb');
  if (!known.has(text)) parses.set(dialect, known.set(text, parsed));
  return parsed;
}
