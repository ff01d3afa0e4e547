import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, PermitError } from '../../../core/model/errors.ts';
import type { Project } from '../../../io/gather/project.ts';
import { listFiles, readTexts } from '../../../io/git/objects.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../../io/git/remote.ts';
import { git, type Repository } from '../../../io/git/repository.ts';

/** A repository's files, wherever they are kept. */
export interface FileSource {
  paths: string[];
  /** Undefined when there is no such file. */
  read(path: string): Promise<string | undefined>;
}

/** The text keeps its byte order mark, and other encodings are refused, so that writing it back loses nothing. */
export async function workTreeFiles(repo: Repository): Promise<FileSource & { root: string }> {
  const root = repo.workTree;
  if (!root) throw new PermitError('USAGE', `${repo.gitDir} has no working tree. Run this in a checkout.`);
  const listing = await git(repo, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  return {
    root,
    paths: [...new Set(listing.split('\0').filter(Boolean))],
    read: (path) =>
      readFile(join(root, path))
        .then((bytes) => decoder.decode(bytes))
        .catch((error: NodeJS.ErrnoException) => {
          if (error.code === 'ENOENT') return undefined;
          const cause =
            error instanceof TypeError ? 'it is not UTF-8. Save it as UTF-8' : `${messageOf(error)}. Check it`;
          throw new PermitError('UNREADABLE', `Cannot read ${path}: ${cause}.`);
        }),
  };
}

/** As the branch is now; undefined when there is no such branch. */
export async function branchFiles(
  repo: Repository,
  branch: string,
): Promise<(FileSource & { ids: Map<string, string> }) | undefined> {
  await fetchRefs(repo, [branchSpec(branch)]);
  const tip = await fetchedTip(repo, branch);
  if (!tip) return undefined;
  const files = new Map((await listFiles(repo, tip)).map((file) => [file.path, file]));
  return {
    paths: [...files.keys()],
    ids: new Map([...files].map(([path, { id }]) => [path, id])),
    async read(path) {
      const file = files.get(path);
      return file && (await readTexts(repo, [file])).get(path);
    },
  };
}

export function defaultBranchFiles({ repo, defaultBranch }: Project): Promise<FileSource | undefined> {
  return branchFiles(repo, defaultBranch);
}

/** The files as they would be after these writes. */
export function withWrites(source: FileSource, writes: ReadonlyMap<string, string>): FileSource {
  return {
    paths: [...new Set([...source.paths, ...writes.keys()])],
    read: async (path) => writes.get(path) ?? source.read(path),
  };
}
