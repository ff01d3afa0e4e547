import { posix } from 'node:path';
import { createParser } from '@intlify/message-compiler';
import * as z from 'zod';
import { readJsonAs } from '../../core/formats/json.ts';
import { decodeText } from '../../core/formats/text.ts';
import { readBlobs, type TreeFile } from '../../io/git/objects.ts';
import type { Range } from '../../io/git/range.ts';

/** The first major version that compiles messages. Before it, `@` and `|` are harmless. */
const COMPILES_FROM = { 'vue-i18n': 9, 'petite-vue-i18n': 9, '@nuxtjs/i18n': 8, '@intlify/unplugin-vue-i18n': 0 };
const MAX_MANIFEST_BYTES = 1024 * 1024;

const Manifest = z.lazy(() => {
  const ranges = z.record(z.string(), z.string()).optional();
  return z.object({ dependencies: ranges, devDependencies: ranges, peerDependencies: ranges });
});

/** Why vue-i18n would not compile this message. */
export function vueFault(text: string): string | undefined {
  if (!/[@|{}]/.test(text)) return undefined;
  try {
    createParser({
      location: false,
      onError(error) {
        throw error;
      },
    }).parse(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return `does not compile in vue-i18n (${error.message}). As text, @ | { and } are written like {'@'}`;
  }
}

/** Tells of each of these catalogs whether its nearest package.json depends on such a vue-i18n. */
export async function findBesideVue({ repo }: Range, tree: readonly TreeFile[], paths: string[]): Promise<Set<string>> {
  const manifests = new Map(
    tree.filter(({ path }) => posix.basename(path) === 'package.json').map(({ path, id }) => [posix.dirname(path), id]),
  );
  const nearest = (path: string): string | undefined => {
    const folder = posix.dirname(path);
    return manifests.get(folder) ?? (folder === '.' ? undefined : nearest(folder));
  };
  const candidates = paths.filter((path) => /\.(json|ya?ml)$/i.test(path));
  const ids = [...new Set(candidates.flatMap((path) => nearest(path) ?? []))];
  if (ids.length === 0) return new Set();
  const blobs = await readBlobs(repo, ids, () => MAX_MANIFEST_BYTES);
  const withVue = ids.filter((id) => dependsOnVue(decodeText(blobs.get(id) ?? new Uint8Array())));
  return new Set(candidates.filter((path) => withVue.includes(nearest(path) ?? '')));
}

function dependsOnVue(text: string): boolean {
  const { dependencies, devDependencies, peerDependencies } = readJsonAs(Manifest, text) ?? {};
  const ranges = { ...peerDependencies, ...devDependencies, ...dependencies };
  // A range with no number, such as `latest` or `catalog:`, is taken to be current.
  return Object.entries(COMPILES_FROM).some(
    ([name, from]) => name in ranges && Number(/\d+/.exec(ranges[name] ?? '')?.[0] ?? from) >= from,
  );
}
