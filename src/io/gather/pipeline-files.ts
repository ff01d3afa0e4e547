import { isDeepStrictEqual } from 'node:util';
import { decodeText } from '../../core/formats/text.ts';
import { scriptsOf } from '../../core/guards/evidence/package-scripts.ts';
import type { TracedFile } from '../../core/guards/evidence/pipeline/follower.ts';
import { isPipelineRoot, tracePipelines } from '../../core/guards/evidence/pipeline/trace.ts';
import { strongerUse, type Uses } from '../../core/guards/evidence/pipeline/uses.ts';
import { type FileChange, touchedPaths } from '../../core/model/change.ts';
import type { PipelineFiles, PipelineUse } from '../../core/model/pipeline-files.ts';
import { listFiles, readBlobs } from '../git/objects.ts';
import type { Range } from '../git/range.ts';
import type { Repository } from '../git/repository.ts';

const MAX_SCRIPT_BYTES = 1024 * 1024;
const PINS_VERSION = /^\s*(?:- )?(?:image: \S+|uses: [\w-]+\/\S+@\S+)(?: +#.*)?$/;

/** A sweep meets the same few commits of the default branch for every merge request, and the same files in each. */
const caches = new WeakMap<Repository, { traces: Map<string, Uses>; files: Map<string, TracedFile> }>();

/** The changed files that the pipeline uses at the base, or at `target`, the tip of the branch that they will join. */
export async function gatherPipelineFiles(
  { repo, base, target = base, ciPath }: Pick<Range, 'repo' | 'base' | 'target' | 'ciPath'>,
  changes: readonly FileChange[],
): Promise<PipelineFiles> {
  const cache = caches.get(repo) ?? { traces: new Map<string, Uses>(), files: new Map<string, TracedFile>() };
  caches.set(repo, cache);
  const traces: Uses[] = [];
  for (const commit of new Set([base, target])) {
    const uses = cache.traces.get(commit) ?? (await trace(repo, await treeAt(repo, commit, cache.files), ciPath));
    cache.traces.set(commit, uses);
    traces.push(uses);
  }
  return usedAmong(changes, traces);
}

/** For a history, oldest first. It carries the tree along, and traces again only after a change to a file in use. */
export function followPipelineFiles(
  repo: Repository,
): (base: string, commit: string, changes: readonly FileChange[]) => Promise<PipelineFiles> {
  let [at, tree] = ['', new Map<string, TracedFile>()];
  let uses: Uses | undefined;
  return async (base, commit, changes) => {
    if (base !== at) [tree, uses] = [await treeAt(repo, base, new Map()), undefined];
    uses ??= await trace(repo, tree);
    const found = usedAmong(changes, [uses]);
    if (changes.some((change) => mayChangeUses(change, found))) uses = undefined;
    for (const { oldPath } of changes) tree.delete(oldPath);
    for (const { path, status, kind, after } of changes) {
      if (status === 'deleted' || kind !== 'file' || path.includes('\n')) continue;
      const isNeeded = (found.uses.has(path) || isPipelineRoot(path)) && (after?.length ?? 0) <= MAX_SCRIPT_BYTES;
      tree.set(path, { id: `${commit}:${path}`, text: isNeeded ? after : undefined });
    }
    at = commit;
    return found;
  };
}

/** Most edits of a package.json leave its scripts alone, and most of a CI file move a version. */
function mayChangeUses(change: FileChange, { uses }: PipelineFiles): boolean {
  const { status, path, before, after, added, removed } = change;
  const lines = [...added, ...removed];
  if (status === 'modified' && lines.length > 0 && lines.every(({ text }) => PINS_VERSION.test(text))) return false;
  if (status === 'modified' && uses.get(path)?.kind === 'package')
    return !isDeepStrictEqual(scriptsOf(before), scriptsOf(after));
  return touchedPaths([change]).some((touched) => uses.has(touched) || isPipelineRoot(touched));
}

async function treeAt(
  repo: Repository,
  commit: string,
  known: Map<string, TracedFile>,
): Promise<Map<string, TracedFile>> {
  const tree = new Map<string, TracedFile>();
  for (const { path, id } of await listFiles(repo, commit)) {
    const file = known.get(id) ?? { id };
    known.set(id, file);
    tree.set(path, file);
  }
  return tree;
}

/** Each round loads all the files that the last one led to. */
async function trace(repo: Repository, tree: ReadonlyMap<string, TracedFile>, ciPath?: string): Promise<Uses> {
  for (;;) {
    const { uses, unread } = tracePipelines(tree, ciPath);
    if (unread.size === 0) return uses;
    const blobs = await readBlobs(
      repo,
      Array.from(unread, ({ id }) => id),
      () => MAX_SCRIPT_BYTES,
    );
    for (const file of unread) {
      const bytes = blobs.get(file.id);
      file.text = bytes ? decodeText(bytes) : null;
    }
  }
}

function usedAmong(changes: readonly FileChange[], [atBase, atTarget]: readonly Uses[]): PipelineFiles {
  const uses = new Map<string, PipelineUse>();
  for (const path of touchedPaths(changes)) {
    const [known, later] = [atBase?.of(path), atTarget?.of(path)];
    // The author could not know of an include that came after the branch began.
    const use = later ? strongerUse(known, later.kind === 'included' ? { ...later, kind: 'whole' } : later) : known;
    if (use) uses.set(path, use);
  }
  return { uses, gap: (atTarget ?? atBase)?.gap };
}
