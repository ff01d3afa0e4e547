import { tryReadManifest } from '../../../src/core/formats/manifests/index.ts';
import { manifestSidesOf } from '../../../src/core/formats/manifests/sides.ts';
import { testsWeakened } from '../../../src/core/guards/tests-weakened/index.ts';
import { BUILT_IN_CATEGORIES, matchesBuiltIn } from '../../../src/core/policy/path-rules.ts';
import { syntaxOf } from '../../../src/core/syntax/change.ts';
import { GRAMMARS, grammarOf } from '../../../src/core/syntax/languages/index.ts';
import { type FileOutline, outlineOf } from '../../../src/core/syntax/outline.ts';
import { parserFor } from '../../../src/io/system/parser.ts';

type Edit = [before: string | undefined, after: string | undefined, oldPath?: string];

const parsers = new Map(
  await Promise.all(GRAMMARS.map(async (grammar) => [grammar, await parserFor(grammar)] as const)),
);

export function treeOf(path: string, text: string | undefined) {
  return text === undefined ? undefined : parsers.get(grammarOf(path)!)?.(text);
}

/** The last few, because a test often makes many edits to one text. */
const outlines = new Map<string, FileOutline | undefined>();

function outline(path: string, text: string | undefined) {
  if (text === undefined) return undefined;
  const key = `${path}\0${text}`;
  const tree = outlines.has(key) ? undefined : treeOf(path, text);
  const found = tree ? outlineOf(tree, grammarOf(path)!.language) : outlines.get(key);
  outlines.delete(key);
  outlines.set(key, found);
  if (outlines.size > 5) outlines.delete([...outlines.keys()][0]);
  return found;
}

/** Facts from each path's text before and after. The lines between the common start and end count as changed. */
export function factsOf(edits: Record<string, Edit>, manifests: Record<string, string> = {}): any {
  const changes = Object.entries(edits).map(([path, [before, after, oldPath = path]]) => {
    const [was, now] = [before, after].map(
      (text) => text?.split('\n').map((text, at) => ({ line: at + 1, text })) ?? [],
    );
    let [head, tail] = [0, 0];
    const shorter = Math.min(was.length, now.length);
    while (head < shorter && was[head].text === now[head].text) head++;
    while (head + tail < shorter && was.at(-1 - tail)!.text === now.at(-1 - tail)!.text) tail++;
    const kept = oldPath === path ? 'modified' : 'renamed';
    const status = before === undefined ? 'added' : after === undefined ? 'deleted' : kept;
    const [removed, added] = [was, now].map((lines) => lines.slice(head, lines.length - tail));
    const change: any = { status, path, oldPath, kind: 'file', binary: false, removed, added, before, after };
    const syntax = syntaxOf(change, outline(oldPath, before), outline(path, after));
    return { ...change, syntax, asManifest: manifestSidesOf(change, tryReadManifest) };
  });
  const categoryOf = (path) => BUILT_IN_CATEGORIES.find((category) => matchesBuiltIn(category, path));
  const unchanged = Object.entries(manifests).map(
    ([path, text]) => [path, { text, manifest: tryReadManifest(path, text) }] as const,
  );
  return { changes, categoryOf, manifests: new Map(unchanged) };
}

export const PRODUCT_CHANGE = { 'src/price.js': ['rate = 1', 'rate = 2'] as Edit };

/** What the guard of tests says about these edits. */
export function weakenings(edits, options?): string[] {
  return testsWeakened(factsOf(edits), options).map(({ reason, certain }) => `${certain ? 'certain: ' : ''}${reason}`);
}

/** An edit that replaces one piece of the text, which must be there. */
export function replacing(text: string, from: string, to: string): Edit {
  if (!text.includes(from)) throw new Error(`The sample has no ${from}`);
  return [text, text.replace(from, () => to)];
}
