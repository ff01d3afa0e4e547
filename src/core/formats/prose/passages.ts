import type { ListItem, Nodes } from 'mdast';
import { type Blocks, trackQuoting } from '../markdown.ts';
import { introducesOtherMatter, isChangelogTitle, isReportTitle, isWishTitle } from './mood.ts';
import { plainText, sentencesOf } from './sentences.ts';

/** Text in which the writer speaks of this change. */
export interface Passage {
  sentences: string[];
  /** The heading or lead-in that it stands under. */
  title: string;
  /** A commit message, a summary or a list of changes, where "Add tests" reports work and does not ask for it. */
  listsWork: boolean;
  /** The list item that it is a detail of. */
  parent?: string;
}

interface Scope {
  title: string;
  /** Under a title such as "Acceptance criteria", only a ticked box reports anything. */
  ticksOnly: boolean;
  parent?: string;
}

const MAX_PARAGRAPH_CHARACTERS = 8000;
const MAX_TITLE_WORDS = 4;
const BOX = /^\\?\[(.?)\\?\](?!\()\s*/u;
/** Review bots append their own summary to a description. */
const BOT_SUMMARY = /^<!--[^>]*(?:auto-generated|_SUMMARY)/i;

/** Leaves out quotes, code, folds, unticked boxes, and what stands under a title that sets it apart. */
export function passagesOf(blocks: Blocks): Passage[] {
  const quoting = trackQuoting(blocks);
  const passages: Passage[] = [];
  const textOf = (node: Nodes): string => {
    const text = blocks.source(node);
    return text.length > MAX_PARAGRAPH_CHARACTERS ? '' : text;
  };

  /** Returns the scope of what the paragraph introduces, or nothing when that is not to be read. */
  const read = (text: string, scope: Scope, listsWork: boolean): Scope | undefined => {
    const box = BOX.exec(text)?.[1];
    const ticked = box?.toLowerCase() === 'x';
    if (box !== undefined && !ticked) return undefined;
    const sentences = sentencesOf(plainText(text.replace(BOX, '')));
    const leadIn = sentences.findIndex((sentence) => sentence.endsWith(':') && setsApart(sentence));
    if (ticked || !scope.ticksOnly) {
      passages.push({
        sentences: leadIn < 0 ? sentences : sentences.slice(0, leadIn),
        title: scope.title,
        listsWork,
        parent: scope.parent,
      });
    }
    const title = sentences[leadIn] ?? sentences.at(-1) ?? '';
    if (!title.endsWith(':') && title.split(' ').length > MAX_TITLE_WORDS) return scope;
    if (introducesOtherMatter(title) || isChangelogTitle(title)) return undefined;
    return { title, ticksOnly: scope.ticksOnly || isWishTitle(title) };
  };
  const readItem = ({ children }: ListItem, scope: Scope | undefined): void => {
    let inner = scope;
    const parent = children[0] && plainText(textOf(children[0]));
    for (const child of children) {
      if (child.type === 'list') for (const item of child.children) readItem(item, inner && { ...inner, parent });
      else {
        quoting.pass(child);
        if (child.type === 'paragraph' && inner && !quoting.inside()) inner = read(textOf(child), inner, true);
      }
    }
  };

  const [first] = blocks.nodes;
  const hasSubjectLine = first?.type === 'paragraph' && !/\n|[.:]$/.test(textOf(first));
  let section: Scope | undefined = { title: '', ticksOnly: false };
  let next: Scope | undefined = section;
  /** The outermost heading that sets its section apart. */
  let apart: { depth: number; changelog: boolean; ticksOnly: boolean } | undefined;
  for (const [at, node] of blocks.nodes.entries()) {
    if (node.type === 'list') {
      for (const item of node.children) readItem(item, next);
      next = section;
      continue;
    }
    quoting.pass(node);
    if (node.type === 'html' && BOT_SUMMARY.test(textOf(node))) break;
    if (quoting.inside()) continue;
    if (node.type === 'heading') {
      const title = plainText(node.children.map(textOf).join(''));
      // A pasted changelog brings headings of its own, so only a familiar one ends it.
      if (apart && node.depth <= apart.depth && (!apart.changelog || isReportTitle(title))) apart = undefined;
      if (setsApart(title) && (!apart || apart.ticksOnly)) {
        const changelog = isChangelogTitle(title);
        const ticksOnly = !changelog && !introducesOtherMatter(title);
        apart = { depth: apart?.depth ?? node.depth, changelog, ticksOnly };
      }
      section = apart && !apart.ticksOnly ? undefined : { title, ticksOnly: apart !== undefined };
      next = section;
    } else if (node.type === 'paragraph') {
      const text = textOf(node);
      const inner: Scope | undefined = next && read(text, next, hasSubjectLine || isReportTitle(next.title));
      const leadsList = blocks.nodes[at + 1]?.type === 'list' && !(at === 0 && /^\w+(?:\(.*\))?: /.test(text));
      const introduces: boolean = leadsList || /:[*_]*$|^\*\*[^*]+\*\*$/.test(text);
      next = next && introduces ? inner : section;
    } else if (node.type !== 'html') next = section;
  }
  return passages;
}

function setsApart(title: string): boolean {
  return introducesOtherMatter(title) || isChangelogTitle(title) || isWishTitle(title);
}
