import { git, readLog, remembered, runGit } from '../git.ts';
import type { Instance, MergeRequest, Version } from '../state.ts';

const MAX_PATCH_BYTES = 200 * 1024;
const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

export const rawDiff = async (dir: string, from: string | null | undefined, to: string) =>
  (await runGit(dir, ['diff', '--full-index', '-M', from ?? EMPTY_TREE, to])).stdout;

function changedFiles(dir: string, from: string | null | undefined, to: string) {
  return remembered(`${dir} diff ${from} ${to}`, async () => {
    const { stdout } = await runGit(dir, ['diff-tree', '-r', '-M', '-z', '--raw', '-p', from ?? EMPTY_TREE, to]);
    const text = stdout.toString();
    const end = text.indexOf('\0\0');
    const fields = end < 0 ? [] : text.slice(0, end).split('\0').values();
    const patches = text
      .slice(end + 2)
      .split(/(?<=^|\n)diff --git /)
      .slice(1)
      .values();
    const next = (list: any) => list.next().value as string;
    const hunks = () => /(?<=\n)(?:@@ |Binary files ).*/s.exec(next(patches))?.[0] ?? '';
    const files = [];
    for (const header of fields) {
      const [aMode, bMode, , , status] = header.slice(1).split(' ') as any[];
      const oldPath = next(fields);
      // Git prints a change of type as a deletion and an addition.
      const diff = status === 'T' ? hunks() + hunks() : hunks();
      const tooLarge = Buffer.byteLength(diff) >= MAX_PATCH_BYTES;
      files.push({
        diff: tooLarge ? '' : diff,
        collapsed: false,
        too_large: tooLarge,
        new_path: status[0] === 'R' ? next(fields) : oldPath,
        old_path: oldPath,
        a_mode: aMode.replace('000000', '0'),
        b_mode: bMode.replace('000000', '0'),
        new_file: status === 'A',
        renamed_file: status[0] === 'R',
        deleted_file: status === 'D',
        generated_file: false,
      });
    }
    return files;
  });
}

/** What GitLab keeps of a diff: files past a limit are simply absent. */
export async function limitedDiff(gl: Instance, dir: string, from: string | null | undefined, to: string) {
  const all = await changedFiles(dir, from, to);
  const { diffMaxFiles, diffMaxLines } = gl.switches;
  const files = [];
  let lines = 0;
  let bytes = 0;
  for (const file of all.slice(0, diffMaxFiles)) {
    lines += file.diff.split('\n').length - 1;
    bytes += Buffer.byteLength(file.diff);
    if (lines >= diffMaxLines || bytes >= diffMaxFiles * 5 * 1024) break;
    files.push(file);
  }
  const overflow = files.length < all.length;
  return { files, overflow, size: `${files.length}${overflow ? '+' : ''}` };
}

export const versionDiff = (gl: Instance, mr: MergeRequest, { base, head }: Version) =>
  limitedDiff(gl, mr.project.dir, base, head);

export function versionCommits({ project: { dir } }: MergeRequest, { start, head }: Version) {
  return remembered(`${dir} log ${start} ${head}`, () => readLog(dir, [`${start}..${head}`]));
}

export function patchId({ project: { dir } }: MergeRequest, { base, head }: Version) {
  return remembered(`${dir} patch-id ${base} ${head}`, async () => {
    return (await git(dir, ['patch-id', '--stable'], await rawDiff(dir, base, head))).split(' ')[0] || null;
  });
}
