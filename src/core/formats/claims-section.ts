import type { ListItem, Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { Claim } from '../model/claim.ts';
import { parseClaim } from './claim-item.ts';

export interface WrittenClaims {
  claims: Claim[];
  /** Why there are none. */
  problem?: string;
}

const LIMITS = { characters: 256 * 1024, lines: 5000, claims: 100, item: 8000 };
const TITLE = /^[^\p{L}\p{N}~]*(?:\d+[.)] )?claims[^\p{L}\p{N}~]*$/iu;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){40}|^[ \t]{200}/m;
const DISCLAIMER = /\b(not|no|none|cannot|\w+n't)\b.*:\W*$/i;
/** Globs read as emphasis, so items are sliced from the source. Skipping inline syntax also keeps parsing linear. */
const BLOCKS_ONLY = {
  disable: { null: ['attention', 'labelStartLink', 'labelStartImage', 'labelEnd', 'codeText', 'htmlText'] },
};

export const NO_SECTION = 'there is no Claims section';

/** The claims that a reader of the rendered text would see being made. */
export function readClaims(markdown: string): WrittenClaims {
  const text = markdown
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00A0', ' ');
  if (!/claims/i.test(text)) return { claims: [], problem: NO_SECTION };
  if (text.length > LIMITS.characters || text.split('\n').length > LIMITS.lines || DEEP_NESTING.test(text)) {
    return { claims: [], problem: 'the text is over the limit of 256 KB, 5,000 lines or 40 levels of nesting' };
  }
  const items = claimItems(text);
  if (!items) return { claims: [], problem: NO_SECTION };
  if (items.length > LIMITS.claims || items.some((item) => item.length > LIMITS.item)) {
    return { claims: [], problem: 'the Claims section is over the limit of 100 items of 8,000 characters' };
  }
  const claims = distinctClaims(items.flatMap((item) => parseClaim(item) ?? []));
  return claims.length > 0 ? { claims } : { claims, problem: 'the Claims section has no list item that makes a claim' };
}

/** Drops repeats, and joins several `only_touches` items into the one list that they mean. */
export function distinctClaims(claims: readonly Claim[]): Claim[] {
  const byKey = new Map<string, Claim>();
  for (const claim of claims) {
    const key = claim.claim === 'only_touches' ? claim.claim : `${claim.claim}:${claim.argument ?? ''}`;
    const earlier = byKey.get(key);
    const argument = [...new Set([earlier?.argument, claim.argument])].filter(Boolean).join(', ');
    byKey.set(key, { ...earlier, ...claim, ...(argument && { argument }) });
  }
  return [...byKey.values()];
}

function claimItems(text: string): string[] | undefined {
  const source = ({ position }: Nodes): string => text.slice(position?.start.offset, position?.end.offset);
  let items: string[] | undefined;
  let place: 'outside' | 'under title' | 'in list' = 'outside';
  let folded = 0;
  let quoted = false;
  const fold = (node: Nodes): void => {
    if (node.type === 'code' || node.type === 'blockquote') return;
    for (const [, closing] of source(node)
      .replace(/<!--[\s\S]*?(-->|$)|`[^`\n]*`/g, '')
      .matchAll(/<(\/?)(?:details|blockquote)\b/gi)) {
      folded = Math.max(0, folded + (closing ? -1 : 1));
    }
  };

  for (const node of fromMarkdown(text, { extensions: [BLOCKS_ONLY] }).children) {
    // GitLab's multi-line quote: everything between two lines of `>>>`.
    if (node.type === 'blockquote') for (const _ of source(node).matchAll(/^ *>>>+ *$/gm)) quoted = !quoted;
    if (node.type === 'list') {
      for (const item of node.children) {
        if (place !== 'outside' && !quoted && folded === 0) items?.push(itemText(item, source));
        fold(item);
      }
      if (place === 'under title') place = 'in list';
      continue;
    }
    fold(node);
    if (quoted || folded > 0) continue;
    if (isTitle(node, source)) [place, items] = ['under title', items ?? []];
    else if (node.type === 'heading' || (place === 'in list' && node.type === 'thematicBreak')) place = 'outside';
    else if (node.type === 'paragraph' && (place === 'in list' || DISCLAIMER.test(source(node).slice(-300))))
      place = 'outside';
  }
  return items;
}

function isTitle(node: RootContent, source: (node: Nodes) => string): boolean {
  if (node.type !== 'heading' && node.type !== 'paragraph') return false;
  const lastLine = node.children.map(source).join('').split('\n').at(-1) ?? '';
  return lastLine.length < 100 && TITLE.test(lastLine.replace(/<!--.*?-->/g, ''));
}

function itemText(item: ListItem, source: (node: Nodes) => string): string {
  const [first, nested] = item.children;
  if (first?.type !== 'paragraph') return '';
  // An unindented line straight after the list is a footer, unless a list of paths runs on into it.
  const [line = '', ...more] = source(first).split('\n');
  const footer = more.findIndex((next, at) => !/^\s/.test(next) && !/(,|touches\W*)\s*$/i.test(more[at - 1] ?? line));
  const text = [line, ...(footer < 0 ? more : more.slice(0, footer))].join(' ');
  if (nested?.type !== 'list') return text;
  const children = nested.children.map((child) => itemText(child, source));
  if (!/touches\W*$/i.test(text)) return `${text} — ${children.join('; ')}`;
  return `${text} ${children.map((glob) => glob.replace(/(\s+[(–—-]|:\s).*/, '')).join(', ')}`;
}
