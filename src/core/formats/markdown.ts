import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

export interface Blocks {
  nodes: RootContent[];
  source(node: Nodes): string;
}

const MAX_DESCRIPTION_CHARACTERS = 256 * 1024;
const MAX_DESCRIPTION_LINES = 5000;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){40}|^[ \t]{200}/m;
/** Globs read as emphasis, so text is sliced from the source. Skipping inline syntax also keeps parsing linear. */
const BLOCKS_ONLY = {
  disable: { null: ['attention', 'labelStartLink', 'labelStartImage', 'labelEnd', 'codeText', 'htmlText'] },
};

export const OVER_THE_LIMIT = 'the text is over the limit of 256 KB, 5,000 lines or 40 levels of nesting';

/** Undefined when the text is over the limit. */
export function parseBlocks(markdown: string): Blocks | undefined {
  const text = markdown
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00A0', ' ');
  if (text.length > MAX_DESCRIPTION_CHARACTERS || text.split('\n').length > MAX_DESCRIPTION_LINES) return undefined;
  if (DEEP_NESTING.test(text)) return undefined;
  return {
    nodes: fromMarkdown(text, { extensions: [BLOCKS_ONLY] }).children,
    source: ({ position }) => text.slice(position?.start.offset, position?.end.offset),
  };
}

/** Follows the quotes and folds that span several blocks. `pass` each block in order. */
export function trackQuoting({ source }: Blocks): { pass(node: Nodes): void; inside(): boolean } {
  let folded = 0;
  let quoted = false;
  return {
    inside: () => quoted || folded > 0,
    pass(node) {
      // GitLab's multi-line quote: everything between two lines of `>>>`.
      if (node.type === 'blockquote') for (const _ of source(node).matchAll(/^ *>>>+ *$/gm)) quoted = !quoted;
      if (node.type === 'code' || node.type === 'blockquote') return;
      for (const [, closing] of source(node)
        .replace(/<!--[\s\S]*?(-->|$)|`[^`\n]*`/g, '')
        .matchAll(/<(\/?)(?:details|blockquote)\b/gi)) {
        folded = Math.max(0, folded + (closing ? -1 : 1));
      }
    },
  };
}
