import { without } from '../../../core/model/without.ts';
import { describeDifference, errorIf, type Fault } from '../finding.ts';
import type { MessagePair } from './comparison.ts';

const TAG = /<(\/?)([A-Za-z][\w:.-]*|\d+)(?:\s[^<>]*?)?(\/?)>/g;
const VOID = /^(br|hr|img|wbr)$/i;
const HTML = /^(a|b|i|u|p|s|em|strong|span|code|small|sup|sub|kbd|bdi|bdo|abbr|q|ul|ol|li|div|font|nobr)$/i;
/** Layout and italics, which many scripts do without. */
const DISPENSABLE = /^<\/?(br|hr|wbr|i|em)\/?>$/;

export function checkTags({ source, target }: MessagePair): Fault | undefined {
  if (markupOf(source.texts) === markupOf(target.texts)) return undefined;
  const closed = new Set([...source.texts, ...target.texts].flatMap(closedNames));
  const [wanted, given] = [source, target].map(({ texts }) => texts.map((text) => tagsOf(text, closed)));
  if (!wanted || !given) return undefined;
  const [wantedSet, givenSet] = [new Set(wanted.flat()), new Set(given.flat())];
  const [lost, added] = [without(wantedSet, givenSet), without(givenSet, wantedSet)];
  const unbalanced = wanted.every(isBalanced) && !given.every(isBalanced);

  if (lost.length > 0 || added.length > 0) {
    const isPaired = (tag: string): boolean => tag.endsWith('/>') || wantedSet.has(counterpart(tag));
    const isRestyled = (tag: string): boolean =>
      /^<\/?(b|strong)>$/.test(tag) && added.some((t) => /^<(b|strong)>$/.test(t));
    const certain =
      unbalanced ||
      lost.some((tag) => isPaired(tag) && !DISPENSABLE.test(tag) && !isRestyled(tag)) ||
      added.some((tag) => !HTML.test(nameOf(tag)) && !VOID.test(nameOf(tag)) && !wantedSet.has(counterpart(tag)));
    return { kind: 'tags', severity: errorIf(certain), reason: describeDifference(lost, added), lost, added };
  }
  if (unbalanced) return { kind: 'tags', severity: 'error', reason: 'has tags that do not open and close in pairs' };
  return undefined;
}

function markupOf(texts: readonly string[]): string {
  return texts.map((text) => (text.includes('<') ? text.match(TAG)?.join('') : '')).join('|');
}

function closedNames(text: string): string[] {
  return [...text.matchAll(TAG)].filter(([, closing]) => closing).map(([, , name = '']) => normal(name));
}

/** Words in angle brackets, such as "<no name>", are a tag only if something closes them. */
function tagsOf(text: string, closed: ReadonlySet<string>): string[] {
  return [...text.matchAll(TAG)].flatMap(([, closing, written = '', selfClosing]) => {
    const name = normal(written);
    if (selfClosing || VOID.test(name)) return [`<${name}/>`];
    return closed.has(name) ? [`<${closing}${name}>`] : [];
  });
}

function normal(name: string): string {
  return (HTML.test(name) || VOID.test(name)) && name === name.toUpperCase() ? name.toLowerCase() : name;
}

function nameOf(tag: string): string {
  return tag.replace(/[</>]/g, '');
}

function counterpart(tag: string): string {
  return tag.startsWith('</') ? `<${tag.slice(2)}` : `</${tag.slice(1)}`;
}

function isBalanced(tags: readonly string[]): boolean {
  const open: string[] = [];
  for (const tag of tags) {
    // HTML closes a paragraph or a list item by itself.
    if (tag.endsWith('/>') || /^<\/?(p|li)>$/.test(tag)) continue;
    if (!tag.startsWith('</')) open.push(tag);
    else if (open.pop() !== counterpart(tag)) return false;
  }
  return open.length === 0;
}
