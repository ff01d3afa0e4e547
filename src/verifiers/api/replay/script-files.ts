import { dirname, posix, resolve } from 'node:path';
import { PermitError } from '../../../core/model/errors.ts';
import { listFiles, readBlobs } from '../../../io/git/objects.ts';
import type { Range } from '../../../io/git/range.ts';
import { findDefaultBranch } from '../../../io/git/revisions.ts';
import { readBytes } from '../../../io/system/files.ts';
import { readScript, type Script } from './script.ts';

const MAX_SCRIPT_BYTES = 64 * 1024 * 1024;

export async function scriptOnDisk(file: string): Promise<Script> {
  const read = (path: string): Promise<Buffer> => readBytes(path, MAX_SCRIPT_BYTES);
  return readScript(file, await read(file), (path) => read(resolve(dirname(file), path)));
}

/** Never from the head: a change must not choose the requests that judge it. */
export async function scriptBeforeChange({ repo, base }: Range, file: string): Promise<Script> {
  const commits = [base, (await findDefaultBranch(repo))?.commit ?? base];
  const read = async (path: string): Promise<Buffer> => {
    for (const commit of commits) {
      const id = (await listFiles(repo, commit, [path])).find((found) => found.path === path)?.id;
      const bytes = id && (await readBlobs(repo, [id], () => MAX_SCRIPT_BYTES)).get(id);
      if (bytes) return bytes;
    }
    const next = 'Merge it first, or check verifiers.api.requests.';
    throw new PermitError('NOT_FOUND', `The default branch has no file ${path} of up to 64 MB. ${next}`);
  };
  return readScript(file, await read(posix.normalize(file)), (path) => read(posix.join(posix.dirname(file), path)));
}
