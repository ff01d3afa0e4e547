import type { Earlier } from '../../core/syntax/abridge.ts';
import { KnownTests } from '../../core/syntax/known-tests.ts';
import { type Grammar, grammarOf } from '../../core/syntax/languages/index.ts';
import type { FileOutline } from '../../core/syntax/outline.ts';
import type { SyntaxTree } from '../../core/syntax/packed.ts';

/** A replay meets each version of a file twice, and a sweep verifies a request again before it merges. */
const MAX_CACHED_LENGTH = 8 * 1024 * 1024;
const cache = new Map<string, { outline?: FileOutline; length: number }>();
let cachedLength = 0;

/** The tree of a source file, and its language. Undefined for an unknown language, or a file past the limits. */
export async function parseSource(
  path: string,
  text: string,
  earlier?: Earlier,
): Promise<{ tree: SyntaxTree; grammar: Grammar } | undefined> {
  const grammar = grammarOf(path);
  if (!grammar) return undefined;
  const { parserFor } = await import('./parser.ts');
  const tree = (await parserFor(grammar))(text, earlier);
  return tree && { tree, grammar };
}

/** The version of the file that a blob replaces, and the lines that differ. */
export interface Predecessor extends Omit<Earlier, 'tree'> {
  id: string;
}

/**
 * Without `history`, the text is read whole. With it, what the blob shares with its predecessor is taken from there,
 * and the predecessor leaves the cache.
 */
export async function outlineOfBlob(
  path: string,
  id: string,
  text: string | undefined,
  history?: { predecessor?: Predecessor },
): Promise<FileOutline | undefined> {
  const grammar = grammarOf(path);
  if (!grammar || text === undefined) return undefined;
  const keyOf = (blob: string): string => `${history ? 'history' : 'whole'}:${grammar.file}:${blob}`;
  const cached = cache.get(keyOf(id));
  if (cached) return cached.outline;

  const predecessor = history?.predecessor;
  const earlier = predecessor && cache.get(keyOf(predecessor.id))?.outline;
  const [parsed, { outlineOf }] = await Promise.all([
    parseSource(path, text, earlier && { ...predecessor, tree: earlier.tree }),
    import('../../core/syntax/outline.ts'),
  ]);
  const outline = parsed && outlineOf(parsed.tree, grammar.language, history && (earlier?.known ?? new KnownTests()));
  if (predecessor) forget(keyOf(predecessor.id));
  forget(keyOf(id));
  cache.set(keyOf(id), { outline, length: text.length });
  cachedLength += text.length;
  for (const oldest of cache.keys()) {
    if (cachedLength <= MAX_CACHED_LENGTH) break;
    forget(oldest);
  }
  return outline;
}

function forget(key: string): void {
  cachedLength -= cache.get(key)?.length ?? 0;
  cache.delete(key);
}
