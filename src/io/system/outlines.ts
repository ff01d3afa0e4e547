import type { Outline } from '../../core/model/outline.ts';
import { type Grammar, grammarOf } from '../../core/syntax/languages/index.ts';
import type { SyntaxTree } from '../../core/syntax/tree.ts';

/** A replay meets each version of a file twice, and a sweep verifies a request again before it merges. */
const MAX_CACHED_LENGTH = 16 * 1024 * 1024;
const cache = new Map<string, { outline?: Outline; length: number }>();
let cachedLength = 0;

/** The tree of a source file, and its language. Undefined for an unknown language, or a file past the limits. */
export async function parseSource(
  path: string,
  text: string,
): Promise<{ tree: SyntaxTree; grammar: Grammar } | undefined> {
  const grammar = grammarOf(path);
  if (!grammar) return undefined;
  const { parserFor } = await import('./parser.ts');
  const tree = (await parserFor(grammar))(text);
  return tree && { tree, grammar };
}

export async function outlineOfBlob(path: string, id: string, text: string | undefined): Promise<Outline | undefined> {
  const grammar = grammarOf(path);
  if (!grammar || text === undefined) return undefined;
  const key = `${grammar.file}:${id}`;
  const known = cache.get(key);
  if (known) return known.outline;

  const [parsed, { outlineOf }] = await Promise.all([parseSource(path, text), import('../../core/syntax/outline.ts')]);
  const outline = parsed && outlineOf(parsed.tree, grammar.language);
  if (!cache.has(key)) cachedLength += text.length;
  cache.set(key, { outline, length: text.length });
  for (const [oldest, { length }] of cache) {
    if (cachedLength <= MAX_CACHED_LENGTH) break;
    cache.delete(oldest);
    cachedLength -= length;
  }
  return outline;
}
