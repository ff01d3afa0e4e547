import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import pLimit from 'p-limit';
import { decodeText } from '../../../core/formats/text.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { listFiles, readTexts } from '../../../io/git/objects.ts';
import type { Repository } from '../../../io/git/repository.ts';
import { readText } from '../../../io/system/files.ts';
import { runProgram } from '../../../io/system/process.ts';
import { isInstalled, NpmProject } from './project.ts';

const MAX_FILES = 50_000;

type Filter = (path: string) => boolean;

export async function readRevision(repo: Repository, tree: string, wanted: Filter): Promise<NpmProject> {
  const files = (await listFiles(repo, tree)).filter(({ path }) => wanted(path));
  refuseTooMany(files.length);
  return new NpmProject(await readTexts(repo, files));
}

/** Leaves out what git ignores. Links are not followed, so nothing outside the directory is read. */
export async function readDirectory(root: string, wanted: Filter): Promise<NpmProject> {
  const ignored = await ignoredIn(root);
  const paths: string[] = [];
  const directories = ['.'];
  for (const directory of directories) {
    for (const entry of await readdir(join(root, directory), { withFileTypes: true })) {
      const path = posix.join(directory, entry.name);
      if (ignored.has(path)) continue;
      if (entry.isDirectory() && !isInstalled(path)) directories.push(path);
      else if (entry.isFile() && wanted(path)) paths.push(path);
    }
    refuseTooMany(paths.length);
  }
  const read = async (path: string): Promise<[string, string]> => [path, await readText(join(root, path))];
  return new NpmProject(new Map(await pLimit(16).map(paths.sort(), read)));
}

/** Empty outside a repository. */
async function ignoredIn(root: string): Promise<Set<string>> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { stdout } = await runProgram('git', args, { cwd: root });
  return new Set(decodeText(stdout).split(/\/?\0/));
}

function refuseTooMany(files: number): void {
  if (files > MAX_FILES) {
    throw new PermitError('TOO_LARGE', 'The project has more than 50,000 source files. Leave some out with --exclude.');
  }
}
