import type { Language } from './language.ts';
import type { Span } from './spans.ts';

export interface Masked {
  /** As long as the text. A comment is blanked; a string, whatever its quotes and lines, becomes `"___"`. */
  code: string;
  comments: Span[];
}

/** What may open a comment or a literal. A named group says which; anything else is a quote. */
const OPENERS: Record<Language, RegExp> = {
  javascript: /(?<line>\/\/|^#!)|(?<block>\/\*)|(?<!\w)['"]|(?<template>`)|(?<regex>\/)/g,
  python: /(?<line>#)|"""|'''|['"]/g,
  go: /(?<line>\/\/)|(?<block>\/\*)|['"]|(?<raw>`)/g,
  java: /(?<line>\/\/)|(?<block>\/\*)|"""|['"]/g,
  ruby: /(?<line>#)|(?<block>^=begin)|(?<![$?])['"`]|(?<regex>\/)|(?<percent>%[qQwWir]?[[({])|<<[~-]?['"]?(?<heredoc>[A-Z_]{2}\w{0,60})['"]?/gm,
  rust: /(?<line>\/\/)|(?<block>\/\*)|\bb?r(?<raw>#{0,8}")|"|'(?=\\|[^']')/g,
};
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const BEFORE_REGEX = /(?:[(,=:[!&|?;{~]|=>|\b(?:return|match|when|assert_match))\s*$/;
const REGEX_LITERAL = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,100}\]){1,300}\//y;

/** One pass, so that a pattern run over the result can never match inside a string or a comment. */
export function mask(text: string, language: Language): Masked {
  const opener = new RegExp(OPENERS[language]);
  const parts: string[] = [];
  const comments: Span[] = [];
  let done = 0;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const start = match.index;
    const end = endOf(text, match, language);
    if (end === undefined) continue;
    parts.push(text.slice(done, start));
    if (match.groups?.line || match.groups?.block) {
      comments.push({ start, end });
      parts.push(text.slice(start, end).replace(/[^\n]+/g, (run) => ' '.repeat(run.length)));
    } else {
      parts.push(end - start < 2 ? ' ' : `"${'_'.repeat(end - start - 2)}"`);
    }
    done = opener.lastIndex = end;
  }
  return { code: parts.join('') + text.slice(done), comments };
}

function endOf(text: string, match: RegExpExecArray, language: Language): number | undefined {
  const { line, block, template, regex, raw, percent, heredoc } = match.groups ?? {};
  const from = match.index + match[0].length;
  const past = (closer: string): number => {
    const at = text.indexOf(closer, from);
    return at < 0 ? text.length : at + (closer === '\n' ? 0 : closer.length);
  };
  if (line) return past('\n');
  if (block) return past(block === '/*' ? '*/' : '\n=end');
  if (raw) return past([...raw].reverse().join(''));
  if (template) return endOfInterpolated(text, from, '`', '${');
  if (regex) return endOfRegex(text, match.index);
  if (percent) return endOfNested(text, from, percent.slice(-1));
  if (heredoc) return endOfHeredoc(text, from, heredoc);
  if (language === 'ruby' && match[0] === '"') return endOfInterpolated(text, from, '"', '#{');
  return endOfQuoted(text, from, match[0], match[0].length === 3 || language === 'rust' || language === 'ruby');
}

function endOfQuoted(text: string, from: number, quote: string, spansLines: boolean): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === '\\') at += text[at + 1] === '\r' ? 2 : 1;
    else if (text[at] === quote[0] && text.startsWith(quote, at)) return at + quote.length;
    else if (text[at] === '\n' && !spansLines) return at;
  }
  return text.length;
}

function endOfInterpolated(text: string, from: number, quote: string, hole: string): number {
  const awaited = [quote];
  for (let at = from; at < text.length; at++) {
    const char = text[at];
    const inText = awaited.at(-1) === quote;
    if (char === '\\') at++;
    else if (char === awaited.at(-1)) awaited.pop();
    else if (inText ? char === '{' && text[at - 1] === hole[0] && text[at - 2] !== '\\' : char === '{')
      awaited.push('}');
    else if (char === quote) awaited.push(quote);
    if (awaited.length === 0) return at + 1;
  }
  return text.length;
}

function endOfNested(text: string, from: number, open: string): number {
  let depth = 1;
  for (let at = from; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === open) depth++;
    else if (text[at] === CLOSERS[open] && --depth === 0) return at + 1;
  }
  return text.length;
}

function endOfRegex(text: string, start: number): number | undefined {
  if (!BEFORE_REGEX.test(text.slice(Math.max(0, start - 24), start))) return undefined;
  REGEX_LITERAL.lastIndex = start;
  return REGEX_LITERAL.test(text) ? REGEX_LITERAL.lastIndex : undefined;
}

/** Takes the rest of the opening line too, which is safe because Ruby is read by indentation. */
function endOfHeredoc(text: string, from: number, name: string): number {
  const closer = new RegExp(`\\n[ \\t]*${name}(?=\\r?\\n|$)`, 'g');
  closer.lastIndex = from;
  return closer.test(text) ? closer.lastIndex : text.length;
}
