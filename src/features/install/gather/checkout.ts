import { type CiFile, type CiOutline, outlineOfCi, readCiFile } from '../../../core/formats/gitlab-ci.ts';
import { nameMatcher } from '../../../core/formats/globs.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { POLICY_PATHS } from '../../../core/policy/default.ts';
import { refuseMisnamedPolicy } from '../../../core/policy/slips.ts';
import type { FileSource } from './file-source.ts';

export interface TextFile {
  path: string;
  text: string;
}

export async function findPolicyFile(source: FileSource): Promise<TextFile | undefined> {
  const found: TextFile[] = [];
  for (const path of POLICY_PATHS) {
    const text = await source.read(path);
    if (text !== undefined) found.push({ path, text });
  }
  if (found.length > 1)
    throw new PermitError('POLICY_INVALID', `Both ${found[0]?.path} and ${found[1]?.path} exist. Keep one.`);
  if (found.length === 0) refuseMisnamedPolicy(source.paths);
  return found[0];
}

/** Where case does not count, a second file beside `agents.md` would overwrite it. */
export function agentsPathOf({ paths }: FileSource): string {
  return paths.find((path) => path === 'AGENTS.md') ?? paths.find((path) => /^agents\.md$/i.test(path)) ?? 'AGENTS.md';
}

/** The pipeline that starts at `path`, with its local includes. Undefined when there is no such file. */
export async function gatherCiOutline(source: FileSource, path: string): Promise<CiOutline | undefined> {
  const [seen, files] = [new Set<string>(), [] as CiFile[]];
  async function visit(next: string): Promise<void> {
    if (seen.has(next)) return;
    seen.add(next);
    const text = await source.read(next);
    if (text === undefined) return;
    const file = readCiFile(text, next);
    for (const included of source.paths.filter(nameMatcher(file.localIncludes))) await visit(included);
    files.push(file);
  }
  await visit(path);
  return files.length > 0 ? outlineOfCi(files) : undefined;
}
