import { decodeText } from '../../core/formats/text.ts';
import { PermitError } from '../../core/model/errors.ts';
import { git, gitBytes, type Repository } from './repository.ts';

export interface TreeFile {
  path: string;
  id: string;
}

/** The regular files of a commit or tree. Links and submodules are left out, so nothing leads outside it. */
export async function listFiles(repo: Repository, tree: string, under: readonly string[] = []): Promise<TreeFile[]> {
  const listing = await git(repo, ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--full-tree', tree, '--', ...under]);
  return [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)]
    .filter(([, mode]) => mode?.startsWith('100'))
    .map(([, , id = '', path = '']) => ({ id, path }));
}

/** Contents by object id, in two processes however many there are. One over its limit is left out. */
export async function readBlobs(
  repo: Repository,
  ids: Iterable<string>,
  maxBytes?: (id: string) => number,
): Promise<Map<string, Buffer>> {
  let wanted = [...new Set(ids)];
  const blobs = new Map<string, Buffer>();
  if (wanted.length > 0 && repo.blobless) await fetchBlobs(repo, wanted);
  if (wanted.length > 0 && maxBytes) {
    const sizes = (await git(repo, ['cat-file', '--batch-check=%(objectsize)'], { input: lines(wanted) })).split('\n');
    wanted = wanted.filter((id, index) => !(Number(sizes[index]) > maxBytes(id)));
  }
  if (wanted.length === 0) return blobs;

  const output = await gitBytes(repo, ['cat-file', '--batch=%(objectsize)', '--buffer'], { input: lines(wanted) });
  let offset = 0;
  for (const id of wanted) {
    const start = output.indexOf(0x0a, offset) + 1;
    const size = Number(output.toString('latin1', offset, start));
    if (Number.isNaN(size)) throw new PermitError('GIT_FAILED', `Object ${id} is missing. Fetch the repository again.`);
    blobs.set(id, output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return blobs;
}

/** The text of each file, by path. */
export async function readTexts(repo: Repository, files: readonly TreeFile[]): Promise<Map<string, string>> {
  const blobs = await readBlobs(
    repo,
    files.map((file) => file.id),
  );
  return new Map(files.map(({ path, id }) => [path, decodeText(blobs.get(id) ?? Buffer.alloc(0))]));
}

/** A merge request is verified twice before it is merged, and a fetch that finds nothing to do still takes its time. */
const fetched = new WeakMap<Repository, Set<string>>();

/** Git would fetch them one by one. It asks the server nothing when all are here already. */
export async function fetchBlobs(repo: Repository, ids: readonly string[]): Promise<void> {
  const known = fetched.get(repo) ?? new Set();
  if (ids.every((id) => known.has(id))) return;
  const quietly = ['--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--filter=blob:none'];
  const args = ['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', 'origin', ...quietly, '--stdin'];
  await git(repo, args, { input: lines(ids) });
  for (const id of ids) known.add(id);
  fetched.set(repo, known);
}

function lines(ids: readonly string[]): string {
  return `${ids.join('\n')}\n`;
}
