import { isUtf8 } from 'node:buffer';
import { readBlobs } from '../../../src/io/git/objects.ts';
import { git, type Repository } from '../../../src/io/git/repository.ts';
import { RepairRefused } from './edits.ts';

const MAX_EDITED_BYTES = 2 * 1024 * 1024;

/** Those of the files that exist, as text that gives the same bytes when written back, byte order mark and all. */
export async function readEditable(
  repo: Repository,
  commit: string,
  paths: readonly string[],
): Promise<{ texts: Map<string, string>; executable: string[] }> {
  const listing = await git(repo, ['--literal-pathspecs', 'ls-tree', '-z', '--full-tree', commit, '--', ...paths]);
  const entries = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)].map(([, mode = '', id = '', path = '']) => ({
    mode,
    id,
    path,
  }));
  const regular = entries.filter(({ mode }) => mode.startsWith('100')).map(({ id }) => id);
  const blobs = await readBlobs(repo, regular, () => MAX_EDITED_BYTES);
  const texts = new Map<string, string>();
  for (const { mode, id, path } of entries) {
    const bytes = mode.startsWith('100') ? blobs.get(id) : undefined;
    if (!bytes || !isUtf8(bytes)) throw new RepairRefused(`${path} is no UTF-8 text file of at most 2 MB`);
    texts.set(path, bytes.toString());
  }
  return { texts, executable: entries.filter(({ mode }) => mode === '100755').map(({ path }) => path) };
}
