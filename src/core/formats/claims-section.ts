import type { ListItem, Nodes, RootContent } from 'mdast';
import type { Claim } from '../model/claim.ts';
import { knownNameIn, parseClaim } from './claim-item.ts';
import { type Blocks, OVER_THE_LIMIT, parseBlocks, trackQuoting } from './markdown.ts';

export interface WrittenClaims {
  claims: Claim[];
  /** Why there are none. */
  problem?: string;
}

const MAX_ITEMS = 100;
const MAX_ITEM_CHARACTERS = 8000;
const TITLE = /^[^\p{L}\p{N}~]*(?:\d+[.)] )?claims[^\p{L}\p{N}~]*$/iu;
const DISCLAIMER = /\b(not|no|none|cannot|\w+n't)\b.*:\W*$/i;

export const NO_SECTION = 'there is no Claims section';

/** The claims that a reader of the rendered text would see being made. */
export function readClaims(markdown: string): WrittenClaims {
  if (!/claims/i.test(markdown)) return { claims: [], problem: NO_SECTION };
  const blocks = parseBlocks(markdown);
  if (!blocks) return { claims: [], problem: OVER_THE_LIMIT };
  const items = claimItems(blocks);
  if (!items) return { claims: [], problem: NO_SECTION };
  if (items.length > MAX_ITEMS || items.some((item) => item.length > MAX_ITEM_CHARACTERS)) {
    return { claims: [], problem: 'the Claims section is over the limit of 100 items of 8,000 characters' };
  }
  const claims = distinctClaims(items.flatMap((item) => parseClaim(item) ?? []));
  return claims.length > 0 ? { claims } : { claims, problem: 'the Claims section has no list item that makes a claim' };
}

/** Every claim that the section speaks of, whether it makes it or holds it back. */
export function namesInSection(markdown: string): string[] {
  const blocks = /claims/i.test(markdown) ? parseBlocks(markdown) : undefined;
  return (blocks && claimItems(blocks))?.flatMap((item) => knownNameIn(item) ?? []) ?? [];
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

function claimItems(blocks: Blocks): string[] | undefined {
  const { nodes, source } = blocks;
  const quoting = trackQuoting(blocks);
  let items: string[] | undefined;
  let place: 'outside' | 'under title' | 'in list' = 'outside';

  for (const node of nodes) {
    if (node.type === 'list') {
      for (const item of node.children) {
        if (place !== 'outside' && !quoting.inside()) items?.push(itemText(item, source));
        quoting.pass(item);
      }
      if (place === 'under title') place = 'in list';
      continue;
    }
    quoting.pass(node);
    if (quoting.inside()) continue;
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
